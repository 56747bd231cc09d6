"""Snapshots of a tree and how they change over time: what the store keeps and the pages show."""
