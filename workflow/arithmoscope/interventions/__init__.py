"""What happens when a network is changed: ready edits, and the tests of a verdict that are made of them."""
