"""Writes the parts of a function that follow from the facts: `guide NAME --apply`."""
