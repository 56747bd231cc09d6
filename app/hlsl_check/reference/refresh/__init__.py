"""Regenerates the fact files under `checklists/` from checkouts of DXC and SPIRV-Headers."""
