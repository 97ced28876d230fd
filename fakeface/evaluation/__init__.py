"""Metrics, intervals and figures, all from per-image scores. Imports no Keras."""
