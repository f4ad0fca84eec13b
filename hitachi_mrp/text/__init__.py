"""Sentences and their tokens: the tagger, companion data, and the readers of users' text (section 3.1)."""
