"""Train, compare and audit detectors of fake faces."""
