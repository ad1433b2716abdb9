"""Our fast paths against their baselines, side by side."""
