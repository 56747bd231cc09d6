"""Issue text to steps, and steps judged against a chain."""
