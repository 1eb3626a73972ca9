"""From the graph to published models, and from the folder that holds them to the workers."""

# Listed here too because importing the models costs a worker that never uses them a second and 40 MB.
TRAINED = ("als", "als-geo", "als-cluster", "blend")
MODEL_NAMES = (*TRAINED, "next")  # all that can be trained: those strategies, and the check-in picker's model
AUTOMATIC = ("blend", *MODEL_NAMES[len(TRAINED) :])  # what `serve` trains unasked
NEIGHBOURLY = ("als-geo", "als-cluster")  # they find similar users
