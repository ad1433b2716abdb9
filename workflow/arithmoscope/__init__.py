"""Train small networks to do arithmetic, and measure how they do it."""
