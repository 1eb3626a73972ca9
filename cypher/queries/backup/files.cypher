MATCH (file:VenuerecFile) WHERE file.id > $page.after
WITH file ORDER BY file.id LIMIT $page.size
RETURN collect([file.id, file {.id, .adds, .done, .batches}]) AS rows
