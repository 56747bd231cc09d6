"""Which element types and shapes a function takes: a second measure, beside the twelve steps."""
