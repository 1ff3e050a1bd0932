"""Rows and displays to statements and their sides."""
