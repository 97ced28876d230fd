"""The detectors. Each takes uint8 RGB images and gives one logit: the log-odds of fake."""

from fakeface.quiet import native_logs_hidden

with native_logs_hidden():
    import keras  # noqa: F401
