"""Section 9: the workflow that regenerates the paper's results."""
