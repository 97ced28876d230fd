"""The training loop, devices and precision, and the tuned layers."""

import fakeface.models  # noqa: F401  (imports Keras quietly)
