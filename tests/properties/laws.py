"""Random true identities, each with a twin that holds a slip."""

import random
import re
from typing import NamedTuple

# Capitals stand for operands. In `[[right|slip]]` the second choice makes the law false.
SCALAR_LAWS = [
    r"(P + Q)^2 = P^2 [[+|-]] 2 P Q + Q^2",
    r"(P - Q)^3 = P^3 - [[3|2]] P^2 Q + 3 P Q^2 - Q^3",
    r"(P + Q)(P - Q) = P^2 - Q^[[2|3]]",
    r"P (Q + R) = P Q + [[P|Q]] R",
    r"\frac{1}{P} + \frac{1}{Q} = \frac{P + Q}{P [[|+]] Q}",
    r"\frac{P^2 - Q^2}{P + Q} = [[P - Q|Q - P]]",
    r"\exp(P + Q) = \exp(P) [[\cdot|+]] \exp(Q)",
    r"\log \frac{P^2}{Q^2} = \log(P^2) [[-|+]] \log(Q^2)",
    r"\sin(P + Q) = \sin(P) \cos(Q) [[+|-]] \cos(P) \sin(Q)",
    r"\frac{\partial}{\partial x} (P x + Q)^3 = 3 [[P|]] (P x + Q)^2",
    r"\frac{\partial}{\partial x} \frac{P}{x + Q} = [[-|]] \frac{P}{(x + Q)^2}",
    r"\sum_{i=1}^{n} (P x_i + Q) = P \sum_{i=1}^{n} x_i + [[n|]] Q",
    r"\sum_{i=1}^{n} i P = \frac{n (n [[+|-]] 1)}{2} P",
]
MATRIX_LAWS = [
    r"(P Q)^T = [[Q^T P^T|P^T Q^T]]",
    r"(P Q)^{-1} = [[Q^{-1} P^{-1}|P^{-1} Q^{-1}]]",
    r"(P + Q)^2 = P^2 + [[P Q + Q P|2 P Q]] + Q^2",
    r"\operatorname{tr}(P Q R) = \operatorname{tr}([[R P Q|Q P R]])",
    r"\det(P Q) = \det(P) [[\cdot|+]] \det(Q)",
    r"\nabla_x (x^T P x) = (P + [[P^T|P]]) x",
    r"\|P x - y\|^2 = x^T P^T P x [[-|+]] 2 y^T P x + y^T y",
]
# Each operand has symbols of its own and is never zero, so that no slip can cancel.
_SCALAR_FORMS = [
    "#1",
    "#1",
    "(3 #1)",
    "(#1 + #2)",
    "(#1 #2)",
    "(#1^2 + 2)",
    r"(\frac{#1}{#2})",
    "(#1 - 2 #2)",
]
_MATRIX_FORMS = ["#1", "#1", "(2 #1)", "(#1 + #2)", "(#1 #2)", "(#1^T)"]
SCALARS = ["a", "b", "c", "u", "v", "z"]
MATRICES = ["A", "B", "C", "F", "G", "M"]
_SHAPES = (
    rf"Let ${', '.join(MATRICES)} \in \mathbb{{R}}^{{n \times n}}$ and $x, y \in \mathbb{{R}}^n$. Then"
    + "\n\n"
)


class Note(NamedTuple):
    prose: str
    formula: str

    @property
    def text(self):
        return f"{self.prose}$$\n{self.formula}\n$$\n"


def draw(law, seed):
    """The law with random operands, and its faulty twin."""
    chance, is_matrix = random.Random(f"{law}{seed}"), law in MATRIX_LAWS
    symbols = chance.sample(MATRICES if is_matrix else SCALARS, 6)
    forms = _MATRIX_FORMS if is_matrix else _SCALAR_FORMS
    operands = {
        name: chance.choice(forms).replace("#1", symbols.pop()).replace("#2", symbols.pop()) for name in "PQR"
    }
    filled = re.sub("[PQR]", lambda name: operands[name[0]], law)
    prose = _SHAPES if is_matrix else "We have\n\n"
    return [Note(prose, re.sub(r"\[\[(.*?)\|(.*?)\]\]", choice, filled)) for choice in (r"\1", r"\2")]
