"""Arrays and weights as people save them."""
