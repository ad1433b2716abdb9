"""What a network is asked to learn: an operation, its harmonics and a split of its pairs."""
