"""Tables and figures across runs. Imports no Keras."""
