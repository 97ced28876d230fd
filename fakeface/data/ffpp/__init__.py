"""FaceForensics++: its official splits, and its videos from a server or a copy."""
