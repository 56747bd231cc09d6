"""A change as two trees: what it reaches, what it is about, and what it breaks."""
