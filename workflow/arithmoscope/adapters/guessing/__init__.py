"""All that is guessed of a model that can be run. Each guess is tried on the model, and has its reason."""
