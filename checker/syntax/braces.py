"""What braces, fonts and accents do to the nodes inside them."""

from dataclasses import replace

from checker.syntax import commands
from checker.syntax.lexemes import Lexeme
from checker.syntax.tree import Node, descend

_NO_SCRIPTS = ("operator", "separator", "relation", "bar", "dots")


def spanning(kind: str, text: str, first: Lexeme, parts: list[Node]) -> Node:
    end = max(first.end, *(part.end for part in parts))
    return Node(kind, text, first.start, end, parts, expanded=first.expanded)


def unwrapped(group: Node) -> Node:
    """Braces round one thing, and brackets round a matrix, add nothing."""
    if len(group.children) == 1:
        (only,) = group.children
        invisible = group.text == "{" and (only.sup is None or only.kind == "big")
        if invisible or only.kind == "matrix" and only.bare and group.text in "([":
            only.start, only.end = group.start, group.end
            only.core_end = group.end if only.bare else only.core_end
            return only
    return group


def splice(nodes: list[Node], node: Node) -> None:
    """Braces are invisible on the page, so they do not group: `{a+b}^2` raises only the `b`."""
    if (
        node.text != "{"
        or node.kind != "group"
        or node.children
        and nodes
        and nodes[-1].kind in ("word", "big")
    ):
        nodes.append(node)
        return
    # The scripts of `{}` go to what stands before it, as in `T^a{}_b`.
    goes_on = bool(nodes) and (nodes[-1].end >= node.start or node.expanded)
    last = node.children[-1] if node.children else nodes[-1] if goes_on else None
    if not node.bare:
        takes = last and (last.kind not in _NO_SCRIPTS or last.text == "|")
        fits = last and takes and not (last.sub and node.sub or last.sup and node.sup)
        if last is None or not fits or last.sup and node.primes:
            if last and takes and not node.children:
                node.start, node.children = last.start, [nodes.pop()]
            elif last and not fits and len(node.children) > 1:
                nodes += node.children[:-1]
                node.children[0].start, node.start, node.children = node.start, last.start, [last]
            nodes.append(node)
            return
        last.core_end = node.core_end if last.bare else last.core_end
        last.sub, last.sup, last.end = last.sub or node.sub, last.sup or node.sup, node.end
        last.primes += node.primes
    if node.children:
        # A side's span must hold both braces.
        node.children[0].start, node.children[-1].end = node.start, node.end
    nodes += node.children


def decorated(command: Lexeme, argument: Node) -> Node:
    """A font reaches every letter inside it; an accent on `\\theta_0` belongs to the `\\theta`."""
    node = unwrapped(argument)
    if len(argument.children) == 1:
        node = argument.children[0]
    if command.text in commands.FONTS:
        font = commands.FONTS[command.text]
        letters = [child for child in argument.children if child.kind == "symbol"]
        if len(letters) == len(argument.children) > 1 and all(child.bare for child in letters[:-1]):
            if font != "\\mathbf":
                node = replace(letters[-1], kind="word", text="".join(child.text for child in letters))
                letters = []
        elif not letters:
            letters = [child for child in descend(argument.children) if child.kind in ("symbol", "number")][
                :1
            ]
        for child in letters:
            if font not in child.text and child.text not in ("\\top", "\\nabla", "\\partial"):
                core = child.text.rstrip("}").rpartition("{")[2]
                child.kind, child.text = "symbol", child.text.replace(core + "}", f"{font}{{{core}}}}}")
                child.text = child.text if font in child.text else f"{font}{{{core}}}"
    elif node.kind in ("symbol", "word") and node.sup is None:
        node.kind, node.text = "symbol", f"{commands.ACCENTS[command.text]}{{{node.text}}}"
    elif node.kind == "symbol" and commands.ACCENTS[command.text] != "\\bar":
        node.text = f"{commands.ACCENTS[command.text]}{{{node.text}}}"
    else:
        return spanning("accent", commands.ACCENTS[command.text], command, [argument])
    node.start, node.end = min(command.start, node.start), max(command.end, argument.end)
    node.core_end = node.end
    return node
