"""A study's figures and tables, written out for a paper."""
