"""Every entry of the registry has words, and its draws and its laws agree with a definition."""

from itertools import product

import pytest
from flint import arb

from checker.numeric.instance import EDGES, NEGATIVE, PLAIN, SIGNED, TAME, WIDE, Instance, inputs_of
from checker.numeric.values import high_precision
from checker.operators.values import identity
from checker.properties import PROPERTIES
from checker.properties.entry import Handled
from checker.properties.structures import Law
from checker.properties.tags import CURVATURES, RANGES, STRUCTURES

INSTANCES = list(product(range(6), (TAME, WIDE, SIGNED, NEGATIVE, EDGES, PLAIN)))


def same(one, other):
    return all(abs(entry) < 1e-60 for entry in (one - other).entries())


def eigenvalues(matrix):
    return [value.real.mid() for value in matrix.mid().eig(algorithm="approx")]


NUMBERS = {
    "nonnegative": lambda x: x >= 0,
    "positive": lambda x: x > 0,
    "negative": lambda x: x < 0,
    "nonzero": lambda x: not x.contains(0),
    "binary": lambda x: x * x == x,
    "signs": lambda x: x * x == 1,
    "whole": lambda x: x.is_integer(),
    "natural": lambda x: x.is_integer() and x >= 0,
    "real": lambda x: x.is_finite(),
}
LAWS = {
    Law.SYMMETRIC: lambda a: same(a, a.transpose()),
    Law.SKEW: lambda a: same(a, -a.transpose()),
    Law.DIAGONAL: lambda a: all(a[i, j] == 0 for i in range(3) for j in range(3) if i != j),
    Law.POSITIVE_DETERMINANT: lambda a: a.det() > 0,
    Law.IDEMPOTENT: lambda a: same(a * a, a),
    Law.UNIT_LENGTH: lambda a: abs((a.transpose() * a)[0, 0] - 1) < 1e-60,
    Law.ORTHONORMAL: lambda a: same(a.transpose() * a, identity(3)),
}
MATRICES = {
    "symmetric": LAWS[Law.SYMMETRIC],
    "skew-symmetric": LAWS[Law.SKEW],
    "diagonal": LAWS[Law.DIAGONAL],
    "idempotent": LAWS[Law.IDEMPOTENT],
    "orthonormal": LAWS[Law.ORTHONORMAL],
    "singular": lambda a: abs(a.det()) < 1e-60,
    "definite": lambda a: min(eigenvalues(a)) > 0,
    "semidefinite": lambda a: min(eigenvalues(a)) > -1e-40,
}
VECTORS = {
    "orthonormal": lambda u, v: _dot(u, v) + abs(_dot(u, u) - 1) < 1e-60,
    "orthogonal": lambda u, v: _dot(u, v) < 1e-60,
    "unit": lambda u, v: abs(_dot(u, u) - 1) < 1e-60,
}
BENDS = {"convex": 1, "concave": -1}


def _dot(u, v):
    return abs((u.transpose() * v)[0, 0])


@pytest.fixture(autouse=True)
def _precise():
    with high_precision():
        yield


def drawn(*tags, rows=3, columns=3, indices=()):
    values = (Instance(*which).variable("A", indices, rows, columns, frozenset(tags)) for which in INSTANCES)
    # Whole numbers may happen to make a singular basis.
    return [value for value in values if rows == 1 or all(entry.is_finite() for entry in value.entries())]


@pytest.mark.parametrize("entry", PROPERTIES.values(), ids=PROPERTIES)
def test_an_entry_is_complete(entry):
    assert entry.words and not entry.pattern.search("")
    assert {*entry.implies, *entry.excludes} <= PROPERTIES.keys()
    assert (
        isinstance(entry.model, Handled)
        or entry.name in NUMBERS.keys() | MATRICES.keys() | VECTORS.keys() | BENDS.keys()
    )


@pytest.mark.parametrize("name", RANGES)
def test_numbers_are_drawn_in_their_range(name):
    values = drawn(name, rows=1, columns=1)
    assert all(map(NUMBERS[name], values))
    assert len({str(value) for value in values}) > 1


@pytest.mark.parametrize("name", [name for name, model in STRUCTURES.items() if model.of_matrices])
def test_matrices_have_their_property_and_obey_what_the_prover_uses(name):
    matrices = drawn(name)
    assert len(matrices) > 30
    assert all(map(MATRICES[name], matrices))
    assert STRUCTURES[name].laws or name == "singular"
    assert all(LAWS[law](matrix) for law in STRUCTURES[name].laws for matrix in matrices)
    assert not all(map(MATRICES[name], drawn()))


@pytest.mark.parametrize("name", [name for name, model in STRUCTURES.items() if model.of_vectors])
def test_vectors_have_their_property(name):
    first, second = (drawn(name, columns=1, indices=(at,)) for at in (1, 2))
    assert all(map(VECTORS[name], first[:5], second[:5]))


@pytest.mark.parametrize(
    "names",
    [
        ("symmetric", "idempotent"),
        ("symmetric", "orthonormal"),
        ("diagonal", "definite"),
        ("diagonal", "idempotent"),
        ("diagonal", "semidefinite", "symmetric"),
        ("semidefinite", "idempotent"),
    ],
    ids="+".join,
)
def test_properties_combine(names):
    assert all(MATRICES[name](matrix) for matrix in drawn(*names) for name in names)


def test_nothing_more_is_drawn_than_is_stated():
    singular = {abs(matrix.det()) < 1e-60 for matrix in drawn("semidefinite")}
    assert singular == {True, False}
    assert not all(map(MATRICES["symmetric"], drawn("idempotent")))
    assert {round(float(matrix.trace())) for matrix in drawn("idempotent")} == {1, 2, 3}


@pytest.mark.parametrize(
    ("tags", "low", "high"),
    [(("whole", "low:2", "above low"), 3, 9), (("whole", "low:0", "high:4", "below high"), 0, 3)],
)
def test_an_excluded_end_is_never_drawn(tags, low, high):
    assert all(arb(low) <= value <= high for value in drawn(*tags, rows=1, columns=1))


@pytest.mark.parametrize("name", CURVATURES)
def test_functions_bend_their_way_and_may_rise_or_fall(name):
    rises = set()
    for which in INSTANCES:
        f = [
            Instance(*which).function("f", (0, 0), inputs_of([arb(x)]), frozenset({name}))
            for x in range(-3, 4)
        ]
        assert all((f[at - 1] + f[at + 1] - 2 * f[at]) * BENDS[name] > 0 for at in range(1, 6))
        rises.add(f[4] > f[3])
    assert rises == {True, False}
