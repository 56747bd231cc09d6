"""Trees of files, and readers for the languages in them."""
