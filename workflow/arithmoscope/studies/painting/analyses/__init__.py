"""Functions from a painter, or from gathered datasets, to a labelled dataset."""
