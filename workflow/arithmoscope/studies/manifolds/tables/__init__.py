"""Tables of the modular study, made from finished datasets."""
