"""Properties of functions."""

from checker.properties.entry import Curvature, Property, Subject

# Neither "quasi-convex" nor "a convex set".
_ALONE = r"(?<![-\w])(?<!quasi )(?<!log )"
_OF_SETS = r"(?! (?:set|subset|hull|combination|cone|poly|region|domain|conjugate|optimi|program|problem))"

PROPERTIES = (
    Property(
        "convex",
        Subject.ANY,
        (
            rf"{_ALONE}convex\b{_OF_SETS}",
            rf"{_ALONE}(?:convex[ae]s?\b|konvex\w*|выпукл\w+)|볼록 ?함수|凸函数|凸関数",
        ),
        Curvature.CONVEX,
        excludes=("concave",),
    ),
    Property(
        "concave",
        Subject.ANY,
        (rf"{_ALONE}(?:c[oóô]ncav[ae]s?\b|konkav\w*|вогнут\w+)|오목 ?함수|凹函数|凹関数",),
        Curvature.CONCAVE,
        excludes=("convex",),
    ),
)
