MATCH (experiment:VenuerecExperiment {id: $name})
DELETE experiment
