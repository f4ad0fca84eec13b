"""The paper's claims, tested on a results folder, and the arithmetic of its tables."""
