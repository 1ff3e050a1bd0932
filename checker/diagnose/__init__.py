"""One search for the cheapest explanation of a step, and the only place that makes a verdict."""
