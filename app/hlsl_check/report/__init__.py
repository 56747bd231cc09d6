"""A review in each output format."""
