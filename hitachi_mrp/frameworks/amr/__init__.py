"""Section 7: AMR."""
