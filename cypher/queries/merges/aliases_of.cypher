UNWIND $batch.ids AS id
MATCH (stone:VenuerecTombstone {merged_into: id})
RETURN collect([stone.of, stone.alias, stone.merged_into]) AS aliases
