"""Shortcuts and leaks in a data set. Imports no Keras."""
