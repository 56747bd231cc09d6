"""Runs the C++ of a case, and of the helpers that it calls, on what is known of its input."""
