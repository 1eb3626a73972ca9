MATCH (experiment:VenuerecExperiment)
RETURN properties(experiment) AS experiment ORDER BY experiment.id
