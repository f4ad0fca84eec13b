"""Metrics that compare system graphs with gold graphs."""
