"""Measurements on real code. Run each as `python -m benchmarks.<name>` from the checkout."""
