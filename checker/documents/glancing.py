"""Whether a file may have chapters, told without reading it as a document.

Every run asks this of every file, even when all its reports come from the cache.
"""

import re
from pathlib import Path

from checker.documents.files import is_outside, summary_of
from checker.documents.formats import format_of

TEX_INCLUDE = re.compile(
    rb"\\(?:InputIfFileExists|(?:sub)?(?:include|import|input)(?:from|standalone)?|subfile(?:include)?)"
    rb"(?![A-Za-z])"
)
_PAGE_INCLUDE = re.compile(rb"\{\{<\s*include\s|\{include\}|\.\. +include ?::|\bchild\s*[=:]")
_BEGIN_DOCUMENT = re.compile(rb"\\begin\s*\{document\}")
_COMMENT = re.compile(rb"%(?<!\\%)[^\r\n]*")
_NAMES = rb"\s*(?:\[[^\]]{0,1000}\]\s*)?\{([^{}#\\]*)\}"
_LOADS = re.compile(
    rb"\\(?:(?:use|Require)[pP]ackage%b|(?:document|Load)[cC]lass%b|input%b)" % ((_NAMES,) * 3)
)
_RUNS_AT_ONCE = re.compile(rb"\s*\\(?:input|[iI]f)")
_FILES_LOOKED_FOR = 1000
_MAY = b"may have chapters"


def may_have_chapters(path: Path, confined_to: str | None) -> bool:
    format = format_of(path)
    if format in ("notebook", "text") or is_outside(path, confined_to):
        return False
    if format != "latex":
        return summary_of(str(path), _glance_at_page) == _MAY
    # A macro of any file that the preamble loads may include a chapter.
    waiting, seen = [(path, summary_of(str(path), _glance_at_document))], set[str]()
    while waiting:
        file, loads = waiting.pop()
        if loads == _MAY or len(seen) > _FILES_LOOKED_FOR:
            return True
        names, folders = (loads or b"").decode(errors="replace").splitlines(), {path.parent, file.parent}
        for place in {f"{folder}/{name}" for folder in folders for name in names} - seen:
            seen.add(place)
            if not is_outside(place, confined_to) and (found := summary_of(place, _glance_at_preamble)):
                waiting.append((Path(place), found))
    return False


def _glance_at_page(data: bytes) -> bytes:
    return _MAY if _PAGE_INCLUDE.search(data.replace(b"\0", b"")) else b""


def _glance_at_document(data: bytes) -> bytes:
    data = _without_comments(data)
    body = _BEGIN_DOCUMENT.search(data)
    if TEX_INCLUDE.search(data, body.end() if body else 0):
        return _MAY
    return _glance_at_preamble(data[: body.start()]) if body else b""


def _glance_at_preamble(data: bytes) -> bytes:
    """`_MAY`, or else the names of the files that it loads, one a line."""
    data = _without_comments(data)
    if _defers_an_include(data):
        return _MAY
    return b"\n".join(
        name.strip().removesuffix(suffix) + suffix
        for package, class_name, text in _LOADS.findall(data)
        for suffix in [b".sty" if package else b".cls" if class_name else b".tex"]
        for name in (package or class_name or text).split(b",")
    )


def _defers_an_include(data: bytes) -> bool:
    """One that names its file outright, in no braces but those of a test, is run as part of the preamble."""
    depth = 0
    for line in data.splitlines():
        for found in TEX_INCLUDE.finditer(line):
            if depth > 0 or not _LOADS.match(line, found.start()) or not _RUNS_AT_ONCE.match(line):
                return True
        depth += line.count(b"{") - line.count(b"}")
    return False


def _without_comments(data: bytes) -> bytes:
    # Without the zero bytes, the commands of a file in UTF-16 are those of any other.
    return _COMMENT.sub(b"", data.replace(b"\0", b""))
