"""The small language that the stages after parsing share."""
