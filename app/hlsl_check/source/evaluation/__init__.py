"""Runs the C++ of a case, and of the helpers that it calls, on what is known of its input.

Reading, which is done once for each file:

- `parser.py` makes an `Expression` (`expressions.py`) of a stretch of code.
- `clauses.py` finds the expressions and declarations in a statement.
- `helpers.py` finds the function or lambda that a call enters, and its parameters. `source/flow.py`
  uses it too, to follow the values of codegen without running anything.

Running:

- `runner.py` follows `if`, `switch`, loops and jumps, whatever the values are. It has two users.
- `source/sema/` runs Sema on the types of one call. A run takes one way, and what it cannot decide
  it guesses, so that another run can guess otherwise.
- `trace/selection.py` runs the SPIR-V selector once. It stands on `branching.py`, which takes both
  ways where it cannot decide, and on `constants.py`, which evaluates to the sets of `values.py`.
"""
