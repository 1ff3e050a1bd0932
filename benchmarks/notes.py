"""Generated notes whose every step is true. No two steps are alike, so no memo can answer for one."""

import random
from collections.abc import Callable

# Each takes two letters and four numbers, and gives the sides of a chain. The first side is long, since
# the peers' driver takes a short one for a definition.
_CHAINS: tuple[Callable[[str, str, int, int, int, int], tuple[str, ...]], ...] = (
    lambda x, y, a, b, c, d: (
        f"({a}{x} + {b}{y})^2 - {c}{x}{y} + {d}{y}^2",
        f"{a * a}{x}^2 + {2 * a * b}{x}{y} + {b * b}{y}^2 - {c}{x}{y} + {d}{y}^2",
        f"{a * a}{x}^2 {2 * a * b - c:+}{x}{y} + {b * b + d}{y}^2",
    ),
    lambda x, y, a, b, c, d: (
        f"({a}{x} + {b})({c}{x} + {d}) + {a}{y} + {b}{y}",
        f"{a * c}{x}^2 + {a * d}{x} + {b * c}{x} + {b * d} + {a + b}{y}",
        f"{a * c}{x}^2 + {a * d + b * c}{x} + {a + b}{y} + {b * d}",
    ),
    lambda x, y, a, b, c, d: (
        rf"\frac{{{a}}}{{{x} + {b}}} + \frac{{{c}}}{{{x} + {d}}}",
        rf"\frac{{{a}({x} + {d}) + {c}({x} + {b})}}{{({x} + {b})({x} + {d})}}",
        rf"\frac{{{a + c}{x} + {a * d + b * c}}}{{{x}^2 + {b + d}{x} + {b * d}}}",
    ),
    lambda x, y, a, b, c, d: (
        rf"\frac{{{a * a}{x}^2 - {b * b}{y}^2}}{{{a}{x} - {b}{y}}} + {c}{x} + {d}{y}",
        rf"\frac{{({a}{x} - {b}{y})({a}{x} + {b}{y})}}{{{a}{x} - {b}{y}}} + {c}{x} + {d}{y}",
        f"{a + c}{x} + {b + d}{y}",
    ),
)
_STEPS_PER_CHAIN = 2


def scalar_note(steps: int) -> str:
    rng = random.Random(0)
    chains = (_scalar_chain(number, rng) for number in range(steps // _STEPS_PER_CHAIN))
    return "# Algebra\n\n" + "".join(f"Simplify:\n\n{_display(sides)}" for sides in chains)


def lecture(sections: int) -> str:
    """Declarations, definitions, matrix calculus and algebra, in the same proportions at any length."""
    rng = random.Random(0)
    return "# Lecture\n\n" + "".join(_section(number, rng) for number in range(1, sections + 1))


def _section(number: int, rng: random.Random) -> str:
    k, loss = number + 1, f"L_{{{number}}}(w)"
    definition = (loss, rf"\|y - Xw\|^2 + {k} w^T w", f"y^T y - 2 w^T X^T y + w^T X^T X w + {k} w^T w")
    gradient = (
        rf"\nabla_w {loss}",
        f"-2 X^T y + 2 X^T X w + {2 * k} w",
        f"2 (X^T X + {k} I) w - 2 X^T y",
    )
    return (
        f"## Part {number}\n\n"
        r"Let $X \in \mathbb{R}^{n \times d}$, $y \in \mathbb{R}^n$ and $w \in \mathbb{R}^d$. Define"
        f"\n\n{_display(definition)}Its gradient is\n\n{_display(gradient)}"
        f"As an exercise,\n\n{_display(_scalar_chain(number, rng))}"
    )


def _scalar_chain(number: int, rng: random.Random) -> tuple[str, ...]:
    first, second = rng.sample("abpquvz", 2)
    a, b, c, d = rng.sample(range(2, 30), 4)
    return _CHAINS[number % len(_CHAINS)](first, second, a, b, c, d)


def _display(sides: tuple[str, ...]) -> str:
    rows = " \\\\\n".join(f"&= {side}" for side in sides[1:])
    return f"$$\n\\begin{{aligned}}\n{sides[0]} {rows}\n\\end{{aligned}}\n$$\n\n"
