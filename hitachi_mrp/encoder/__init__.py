"""Section 3: the shared encoder and its input features."""
