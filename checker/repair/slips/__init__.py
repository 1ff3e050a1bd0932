"""The slips that authors make, each as the edits that would undo it."""

from collections.abc import Callable, Iterator

from checker.repair.draft import Draft
from checker.repair.edits import Candidate
from checker.repair.slips import (
    brackets,
    copies,
    exchanges,
    factors,
    matrices,
    operators,
    repeats,
    scripts,
    signs,
    symbols,
    terms,
)

Slip = Callable[[Draft], Iterator[Candidate]]

# Each with the codes that it gives, in order of how well it explains a step when it fits.
SLIPS: dict[Slip, set[str]] = {
    repeats.replays: {"term"},
    operators.direction: {"direction"},
    signs.signs: {"sign"},
    operators.operators: {"operator", "bracket", "conditioning"},
    matrices.transposes: {"transpose", "inverse", "order"},
    scripts.exponents: {"exponent"},
    repeats.moved_transposes: {"transpose"},
    scripts.squares: {"exponent"},
    scripts.primes: {"exponent"},
    exchanges.sums: {"symbol"},
    factors.figures: {"factor", "number"},
    factors.constants: {"factor", "number"},
    operators.logarithms: {"function"},
    scripts.by_one: {"limit", "off-by-one"},
    factors.fractions: {"inverse"},
    brackets.brackets: {"bracket"},
    symbols.indices: {"index"},
    symbols.symbols: {"symbol", "index"},
    factors.extra_factors: {"factor"},
    factors.lost_factors: {"factor"},
    factors.lost_conditionals: {"factor"},
}
# Some edit of these kinds mends too many steps that only lack a fact, so they wait for other evidence.
WEAK_SLIPS: dict[Slip, set[str]] = {
    factors.dropped_factors: {"factor"},
    matrices.lost_matrices: {"factor"},
    exchanges.symbols: {"symbol"},
    terms.extra_terms: {"term"},
    factors.monomials: {"factor"},
    terms.lost_terms: {"term"},
    terms.two_terms: {"term"},
    repeats.twice: {"sign", "order", "inverse", "exponent"},
}
# These are few, so they are tried however little speaks for a slip.
COPY_SLIPS: dict[Slip, set[str]] = {
    copies.miscopies: {"term", "factor", "number", "exponent", "symbol", "index"}
}
