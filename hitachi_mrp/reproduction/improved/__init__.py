"""Our own best parser: one network for all five frameworks, trained on all the open data."""
