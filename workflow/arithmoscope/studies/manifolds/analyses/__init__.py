"""Functions from a modular network, or from gathered datasets, to a labelled dataset."""
