// One that exists already is left as it is.
MERGE (experiment:VenuerecExperiment {id: $experiment.name})
ON CREATE SET experiment.variants = $experiment.variants, experiment.strategies = $experiment.strategies,
              experiment.weights = $experiment.weights, experiment.started = $experiment.started,
              experiment.stopped = $experiment.stopped, experiment.requests = $experiment.requests
RETURN properties(experiment) AS experiment
