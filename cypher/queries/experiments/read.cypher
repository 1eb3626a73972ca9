MATCH (experiment:VenuerecExperiment {id: $name})
RETURN properties(experiment) AS experiment
