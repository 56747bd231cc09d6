"""The GitHub App's service: webhook, worker, set-up and dashboard."""
