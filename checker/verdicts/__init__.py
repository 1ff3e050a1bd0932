"""Does a claim hold, and if not, why."""
