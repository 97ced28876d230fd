"""Scores the images and videos that users bring. Imports no Keras."""
