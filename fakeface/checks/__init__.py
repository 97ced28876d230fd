"""Tries a trained model on degraded images, and on other data sets."""
