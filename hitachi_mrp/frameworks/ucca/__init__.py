"""Section 6: UCCA."""
