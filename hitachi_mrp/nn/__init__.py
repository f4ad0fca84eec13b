"""Chainer links and functions that know nothing of graphs."""
