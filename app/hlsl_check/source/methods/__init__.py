"""Finds the methods that clang declares on the built-in types, by running the C++ that builds them.

- `idioms.py` has the names of clang's builders, from `checklists/methods.toml`.
- `values.py` and `evaluator.py` run the C++: strings, tables, loops, and calls across files.
- `builders.py` knows what the calls of the builders mean.
- `model.py` is what comes of it, and `table.py` answers questions about that.
"""
