MATCH (stone:VenuerecTombstone) WHERE stone.alias IS NOT NULL
RETURN collect([stone.of, stone.alias, stone.merged_into]) AS aliases
