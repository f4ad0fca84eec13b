"""The graph type and its file formats."""
