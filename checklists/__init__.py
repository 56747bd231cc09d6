"""Data that a maintainer edits: the steps, where they live, and the facts of DXC and SPIR-V."""
