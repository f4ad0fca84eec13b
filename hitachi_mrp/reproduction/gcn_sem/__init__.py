"""The results of the GCN-Sem paper, and two comparisons that it did not make."""
