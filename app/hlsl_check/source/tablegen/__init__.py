"""Reads TableGen. Records are parsed and evaluated only when asked for, as few ever are."""
