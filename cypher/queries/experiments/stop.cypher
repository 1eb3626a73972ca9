MATCH (experiment:VenuerecExperiment {id: $name})
SET experiment.stopped = coalesce(experiment.stopped, $now)
RETURN properties(experiment) AS experiment
