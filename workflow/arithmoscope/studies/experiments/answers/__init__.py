"""Each experiment's criteria and figure, from its finished datasets."""
