"""Claims of the painting study, judged on finished datasets."""
