"""The dashboard over HTTP, and the jobs that keep it fresh."""
