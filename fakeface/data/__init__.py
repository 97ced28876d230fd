"""Sources, splits and packed arrays. Imports no Keras."""
