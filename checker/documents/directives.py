"""What a MyST or reStructuredText directive, a knitr chunk or a Pandoc div holds."""

import re

from checker.documents.model import Opening
from checker.documents.parts import part_led_in, part_named

# Programs, drawings and lists of names. Any other directive holds text.
_CODE = re.compile(
    r"[.=].*|.*(?:code|literal|test|plot|jupyter|ipython|pyodide|webr|shinylive|exec|auto[a-z]).*|.*-cell"
    r"|r|rcpp|rscript|python3?|julia|bash|z?sh|sql|js|javascript|node|ojs|d3|s?css|sass|stan|sas|stata|octave"
    r"|matlab|maxima|sage|c|cc|cpp|fortran\d*|go|rust|java|scala|ruby|perl|haskell|lean|awk|sed|cat|embed"
    r"|verbatim|comment|tikz|asy|dot|graphviz|digraph|mermaid|uml|typst|toctree|bibliography|index|image"
    r"|raw|meta|todo|glue.*|sourcecode|highlight"
)
# Quarto tells the kind of a div by the start of its label, and bookdown puts that before the label given.
_PREFIXES = {
    "theorem": "thm",
    "lemma": "lem",
    "corollary": "cor",
    "proposition": "prp",
    "conjecture": "cnj",
    "definition": "def",
    "example": "exm",
    "exercise": "exr",
    "solution": "sol",
    "remark": "rem",
}
_OPTIONS = re.compile(r"(?:[\s>]*(?:---|:[\w-]+:[^\r\n]*|(?:label|name|class):[^\r\n]*)){0,12}")


def holds_code(name: str) -> bool:
    return _CODE.fullmatch(name.lower()) is not None


def opening_of(heading: str, text: str, body: int) -> Opening | None:
    """The part that starts with `heading`, such as `{prf:lemma} Title` or `{#thm-one .unnumbered}`.

    Its options, if it has any, stand at `body` in `text`.
    """
    braces = re.match(r"\{([^}]*)\}?(.*)|(\S*)(.*)", heading)
    attributes, title = (braces[1] or braces[3] or "", braces[2] or braces[4] or "") if braces else ("", "")
    block = _OPTIONS.match(text, body)
    options = dict(re.findall(r"([\w-]+):[ \t]*([^\r\n]*)", block[0] if block else ""))
    values = dict(re.findall(r"""([\w.]+)\s*=\s*["']([^"']*)["']""", attributes))
    words = re.sub(r"""[\w.]+\s*=\s*(?:"[^"]*"|'[^']*'|\S*)""", "", attributes).replace(",", " ").split()
    given = next((word[1:] for word in words if word.startswith("#")), None) or values.get("label")
    names = [word.lstrip(".") for word in words if not word.startswith("#")]
    prefix = (given or "").partition("-")[0]
    if prefix in _PREFIXES.values() and "-" in (given or ""):
        names.insert(0, prefix)
    elif given and names and names[0] in _PREFIXES:
        given = f"{_PREFIXES[names[0]]}:{given}"
    names += [*options.get("class", "").split(), values.get("type", "")]
    titled = re.sub(r"""^[\s"'*\[]+|["'*\]]+\s*$""", "", values.get("title") or title or "")
    part = next(filter(None, map(part_named, names)), None) or part_led_in(titled)
    label = options.get("label") or options.get("name") or given
    return Opening(part, label.strip() if label else None) if part else None
