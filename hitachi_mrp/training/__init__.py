"""Section 8 and Appendix A: losses, the training loop, ensembles and model files."""
