"""Scripts that measure storage churn. Run each as `python -m probes.<name>` from the checkout."""
