"""Downloads, companion data, corpora and their splits."""
