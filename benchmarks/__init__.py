"""Side-by-side timings, run as `python -m benchmarks`, and the ablation of `texture`."""
