"""One model as a dataset, a summary and a page."""
