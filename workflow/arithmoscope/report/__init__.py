"""The HTML report, and the look that its figures and tables share."""
