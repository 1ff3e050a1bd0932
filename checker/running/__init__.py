"""Many files to their reports: configuration, discovery, cache, workers, baseline and watching.

Nothing is imported here, so that a run loads only the parts that it uses.
"""
