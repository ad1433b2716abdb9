"""The two core types: a Model that can be run and edited, and a Recording of what it did."""
