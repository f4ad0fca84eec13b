"""Tables 1 to 3 of a results folder, each beside the published numbers."""
