"""Turns what is left of a function into a plan for this tree."""
