"""Rules that compare the head of a change with its base."""
