"""A value as a reader would write it."""

from checker.operators.values import Value, is_matrix


def text(value: Value, digits: int = 4) -> str:
    if not is_matrix(value):
        if (
            abs(value.mid()) < 1e-22
            and not abs(value).lower() > 1e-300
            or abs(value.mid()) < 1e-30
            and digits == 4
        ):
            return "0"
        spelled = value.mid().str(digits, radius=False)
        return str(spelled if "e" in spelled or "." not in spelled else spelled.rstrip("0").rstrip("."))
    rows = [", ".join(text(entry, digits) for entry in row) for row in value.tolist()]
    return f"({', '.join(rows)})" if value.ncols() == 1 else f"[{'; '.join(rows)}]"
