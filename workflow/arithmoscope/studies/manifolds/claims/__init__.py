"""Claims of the modular study, judged on finished datasets."""
