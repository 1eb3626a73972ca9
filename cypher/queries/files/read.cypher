MATCH (file:VenuerecFile {id: $digest})
RETURN file.adds AS adds, file.done AS done
