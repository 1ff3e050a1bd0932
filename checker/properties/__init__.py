"""The registry of what a text can say of a symbol: one entry a property."""

from checker.properties import chance, functions, matrices, numbers
from checker.properties.entry import Property, Subject

__all__ = ["PROPERTIES", "Property", "Subject"]

# Where the words of two entries overlap in a sentence, the longer match counts.
PROPERTIES: dict[str, Property] = {
    entry.name: entry for module in (matrices, numbers, functions, chance) for entry in module.PROPERTIES
}
