"""The dashboard's data and pages. It needs neither the web framework nor the database."""
