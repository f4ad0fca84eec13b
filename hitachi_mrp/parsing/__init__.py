"""Model folders, and the parsers that turn text into graphs with them."""
