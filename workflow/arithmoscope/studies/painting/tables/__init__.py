"""Tables of the painting study, made from finished datasets."""
