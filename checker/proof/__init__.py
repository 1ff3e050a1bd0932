"""Typed terms to a normal form, in which a true step is zero."""
