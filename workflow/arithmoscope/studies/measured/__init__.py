"""What an analysis may ask for of each kind of network."""
