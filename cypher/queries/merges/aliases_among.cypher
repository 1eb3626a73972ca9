UNWIND $batch.ids AS id
MATCH (stone:VenuerecTombstone {alias: id})
RETURN collect([stone.of, stone.alias, stone.merged_into]) AS aliases
