"""Syntax trees to raw terms: every ambiguity of notation is settled here."""
