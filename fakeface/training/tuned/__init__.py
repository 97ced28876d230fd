"""Faster CPU forms of stock Keras layers, in TensorFlow's own operations."""
