"""Random scalar formulas, written as loosely as lecture notes write them."""

import random

SYMBOLS = ("a", "b", "c", "x", "y", "z", r"\alpha", r"\beta", r"\theta")
# latex2sympy2 is slow on long ones.
_LENGTHS = range(15, 70)
_NUMBERS = ("1", "2", "3", "7", "12", "0.5", "2.25")
# `S` is a sum, `P` a product, `F` a factor, `A` an atom, `V` a symbol and `N` a number.
_FORMS = {
    "S": ("P", "P + P", "P - P", "P - P + P", "P - P - P", "-P + P", "P - (S)"),
    "P": ("F", "N V", "V V", "N V V", r"F \cdot F", r"F \times F", "F / F", "F / F / F", "N (S)", "(S)(S)"),
    "F": (
        *(
            "A",
            "A",
            r"(\pi V)",
            "V^2",
            "V^{3}",
            "V^{-1}",
            "V^{V + 1}",
            "(S)^2",
            r"\left( S \right)^{3}",
            "[S]",
        ),
        *(r"\frac{S}{S}", r"\dfrac{P}{P}", r"\frac12", r"\sqrt{V + N}", r"\sqrt[3]{V}", "|S|"),
        *(r"\sin(S)", r"\cos\left(S\right)", r"\tanh(P)", r"\arctan(S)", r"\sin^2(P)"),
        *(r"\exp(-V)", "e^{V - V}", r"\ln(V + N)", r"\log_2(V + N)", r"\binom{7}{3}", "3!"),
        *(r"\left(\sum_{k=1}^{4} k V\right)", r"\left(\prod_{k=1}^{3} (k + V)\right)"),
    ),
    "A": ("V", "V", "N"),
}


def formula(seed):
    chance = random.Random(seed)

    def grown(form, depth):
        return "".join(part(letter, depth) if letter in "SPFAVN" else letter for letter in form)

    def part(kind, depth):
        if kind in "VN":
            return chance.choice(SYMBOLS if kind == "V" else _NUMBERS)
        forms = _FORMS[kind if depth else "A"]
        return grown(chance.choice(forms), max(depth - 1, 0))

    while len(found := part("S", 5)) not in _LENGTHS:
        continue
    return found
