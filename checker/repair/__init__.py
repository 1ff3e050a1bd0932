"""The smallest edit of the author's text that makes a step hold."""
