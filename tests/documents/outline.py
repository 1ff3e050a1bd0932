"""A document in one string.

`<<inline>>`, `[[display]]`, `#1 heading#`, `!!declaration!!`, `¶`, `⟦part|text⟧`, `→(reference)` and
`«file:included text»`.
"""

import re
from pathlib import Path

from checker.documents import read_file, read_text
from checker.documents.model import Closing, Declaration, Formula, Heading, Included, Opening, Reference
from checker.options import Options


def spelled(tokens):
    return "".join(token.text for token in tokens).strip()


def outline_of(document):
    parts = []
    for block in document.blocks:
        if isinstance(block, Formula):
            label = f"@{block.label}" if block.label else ""
            parts.append(("[[{}]]" if block.display else "<<{}>>").format(spelled(block.tokens())) + label)
        elif isinstance(block, Heading):
            parts.append(f"#{block.level} {block.text}#")
        elif isinstance(block, Declaration):
            parts.append(f"!!{spelled(block.formula.tokens())}!!")
        elif isinstance(block, Opening):
            name = "item" if block.is_item else block.part.value
            parts.append(f"⟦{name}{'@' + block.label if block.label else ''}|")
        elif isinstance(block, Closing):
            parts.append("⟧")
        elif isinstance(block, Reference):
            parts.append(f"→({block.target})")
        elif isinstance(block, Included):
            parts.append(f"«{Path(block.document.sources[0].path).stem}:{outline_of(block.document)}»")
        else:
            parts.append(block.text.replace("\n\n", "¶"))
    return re.sub(r"[¶ ]*(⟦[^|]*\||⟧)[¶ ]*", r"\1", "".join(parts)).strip("¶ ")


def outline(text, format="markdown", **options):
    return outline_of(read_text(text, format, Options(**options)))


def read_tree(folder, name, files):
    (folder / ".git").mkdir(exist_ok=True)
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text, encoding="utf-8")
    return read_file(folder / name, Options())
