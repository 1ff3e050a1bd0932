"""A step and its environment to typed claims, one for each reading and each amount of context."""
