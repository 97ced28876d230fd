"""Writes a trained model for runtimes that do not have fakeface."""
