"""Runs finished models. Nothing here imports Keras until a graph has to be compiled."""

import sys

# OpenVINO reports each import to its maker, unless that package is missing.
sys.modules.setdefault("openvino_telemetry", None)  # type: ignore[arg-type]
