"""The corpus `open`: its sources, a module for the treebanks of each framework, and their assembly."""
