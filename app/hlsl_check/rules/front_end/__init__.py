"""Rules on the headers, the builtins, Sema and codegen."""
