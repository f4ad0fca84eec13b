"""The Redwoods treebank of the English Resource Grammar (ERG), in the conventions of MRP 2019."""
