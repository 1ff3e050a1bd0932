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


def book(chapters: int) -> dict[str, str]:
    """The files of a LaTeX project. Each chapter uses a macro of the root and a name from the one before."""
    rng = random.Random(0)
    files = {f"chapters/{n}.tex": _chapter(n, rng) for n in range(1, chapters + 1)}
    includes = "".join(f"\\include{{{name}}}\n" for name in files)
    preamble = "\\documentclass{book}\n\\newcommand{\\sq}[1]{(#1)^2}\n"
    return {"main.tex": f"{preamble}\\begin{{document}}\n{includes}\\end{{document}}\n", **files}


def loose_files(count: int) -> dict[str, str]:
    """TeX files without a preamble, each of which has to look for a root among the others."""
    rng = random.Random(0)
    return {f"{n}.tex": f"Simplify:\n\n{_display(_scalar_chain(n, rng))}" for n in range(count)}


def chain_of_definitions(length: int) -> str:
    """Each name is defined by the one before, and each definition is followed by a step that needs it."""
    parts = ["# Definitions\n\nLet $x$ be real, and define\n\n$$u_{0} = x + 1$$\n\n"]
    for n in range(1, length + 1):
        name, earlier = f"u_{{{n}}}", f"u_{{{n - 1}}}"
        parts.append(f"Define\n\n$${name} = {earlier} + {n} x$$\n\nThen\n\n")
        parts.append(f"$$2 {name} + x = 2 {earlier} + {2 * n + 1} x$$\n\n")
    return "".join(parts)


def _chapter(number: int, rng: random.Random) -> str:
    text = f"\\chapter{{Part {number}}}\nDefine\n\\[ c_{{{number}}} = \\sq{{t + {number}}} \\]\n"
    if earlier := number - 1:
        text += f"Before, we had\n\\[ c_{{{earlier}}} - t^2 = {2 * earlier} t + {earlier**2} \\]\n"
    return text + "".join(f"Simplify:\n\n{_display(_scalar_chain(n, rng))}" for n in range(4))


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
