"""Scopes, symbols, facts and labels: what is known at each point of a document."""
