"""Section 5: EDS."""
