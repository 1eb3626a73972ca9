// Of users or venues, each given as its id and its tombstone's.
UNWIND $batch.subjects AS subject
MATCH (stone:VenuerecTombstone {id: subject[1]})
RETURN collect([subject[0], properties(stone)]) AS tombstones
