"""Diffs and patches in, changed lines out; which functions and issues a change is about."""
