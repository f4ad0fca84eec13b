"""A toy framework: a graph has a labelled node on each keyword of its sentence, and no edges."""
