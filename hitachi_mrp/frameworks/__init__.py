"""Sections 4 to 7: what is particular to each framework."""
