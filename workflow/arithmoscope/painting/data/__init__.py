"""What a painter is asked, and the images that it is asked in."""
