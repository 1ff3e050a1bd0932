"""What the text says: shapes, properties, definitions and distributions, and where each holds."""
