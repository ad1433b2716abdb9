"""The modular instruments on anyone's model: from a file, arrays or a function to a dataset and a page."""
