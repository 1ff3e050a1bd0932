"""Tokens to syntax trees. Nothing here guesses what notation means."""
