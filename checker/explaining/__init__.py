"""The evidence behind a verdict: how the step was read, and why it holds or fails."""
