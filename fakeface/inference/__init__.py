"""Runs finished models. Nothing here imports Keras until a graph has to be compiled."""
