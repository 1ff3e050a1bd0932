"""Typed terms to values in random instances, in ball arithmetic."""
