"""Makes ordinary slips in the finished functions of an LLVM tree, and counts those that we catch.

One module makes the slips of each link. They use the tracer only to find their place.
"""
