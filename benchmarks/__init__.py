"""Side-by-side timings, and the ablation of `texture`. Run each as `python -m benchmarks.NAME`."""
