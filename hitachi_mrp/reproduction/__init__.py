"""Regenerates the papers' results. `driver` runs any experiment that follows `protocol`."""
