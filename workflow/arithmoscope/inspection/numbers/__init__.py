"""How a pretrained language model holds numbers, and how it adds them."""
