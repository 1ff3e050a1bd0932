"""What the tags of a typed variable say about its values.

A tag is the name of a property, a bound such as `low:1/2` or `high:3`, or `above low` or `below high`.
"""

from fractions import Fraction
from functools import lru_cache

from checker.properties import PROPERTIES
from checker.properties.entry import Curvature
from checker.properties.ranges import Range
from checker.properties.structures import Law, Structure

RANGES = {name: entry.model for name, entry in PROPERTIES.items() if isinstance(entry.model, Range)}
STRUCTURES = {name: entry.model for name, entry in PROPERTIES.items() if isinstance(entry.model, Structure)}
CURVATURES = {name: entry.model for name, entry in PROPERTIES.items() if isinstance(entry.model, Curvature)}
SIGNS = ("positive", "nonnegative", "negative")
STRICT_ENDS = ("above low", "below high")
_SIZE = Range(low=Fraction(1), whole=True)


@lru_cache(maxsize=1024)
def range_of(tags: frozenset[str]) -> Range:
    ends = {end: Fraction(at) for end, _, at in (t.partition(":") for t in tags) if end in ("low", "high")}
    found = Range(ends.get("low"), ends.get("high"), "above low" in tags, "below high" in tags)
    for name in tags & RANGES.keys():
        found &= RANGES[name]
    return found & _SIZE if "size" in tags else found


@lru_cache(maxsize=1024)
def structures_of(tags: frozenset[str]) -> tuple[Structure, ...]:
    """In the order of the registry, and without those that add nothing to another."""
    stated = [structure for name, structure in STRUCTURES.items() if name in tags]
    return tuple(
        one for one in stated if one.eigenvalue or not any(one.laws <= o.laws for o in stated if o is not one)
    )


@lru_cache(maxsize=1024)
def laws_of(tags: frozenset[str]) -> frozenset[Law]:
    return frozenset(law for name in tags & STRUCTURES.keys() for law in STRUCTURES[name].laws)


def curvature_of(tags: frozenset[str]) -> int:
    return sum(CURVATURES[name] for name in tags & CURVATURES.keys()) if tags else 0


def limiting(tags: frozenset[str]) -> frozenset[str]:
    """Only the bounds."""
    return frozenset(tag for tag in tags if tag.startswith(("low:", "high:", *STRICT_ENDS)))


def extent(tags: frozenset[str]) -> frozenset[str]:
    """The bounds and the sign, which still leave every draw distinct."""
    return limiting(tags) | {
        name for name in tags & RANGES.keys() if RANGES[name].ends and not RANGES[name].whole
    }


def of_entries(tags: frozenset[str]) -> frozenset[str]:
    """What holds of each entry of an array. A nonzero vector may have zeros in it."""
    return frozenset() if structures_of(tags) else tags - {"nonzero"}


def is_stated(tags: frozenset[str]) -> bool:
    """Whether the text says which values it takes, so that a step must hold at every one."""
    return "real" in tags or bool(limiting(tags)) or not tags.isdisjoint(RANGES.keys() - {"positive"})
