"""What the text says of random variables, brought to bear on a step."""
