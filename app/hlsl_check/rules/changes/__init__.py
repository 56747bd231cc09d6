"""Rules that compare the head of a change with its base, or one file of it with another."""
