import pytest


def mended(note, defect):
    for edit in reversed(defect.edits):
        note = note[: edit.start] + edit.text + note[edit.end :]
    return note


@pytest.mark.parametrize(
    ("note", "right"),
    [
        (r"$$S = \sum_{i=1}^n w_n$$", r"$$S = \sum_{i=1}^n w_i$$"),
        (r"$$y = a x + + b$$", r"$$y = a x + b$$"),
        (r"$$m = \sum_u u \, q(u)du$$", r"$$m = \sum_u u \, q(u)$$"),
        (r"$$x_i^{-1} = \frac{1}{x^i}$$", r"$$x_i^{-1} = \frac{1}{x_i}$$"),
        (r"$C[k]$ and $y[k] = C[l] x[k]$", r"$C[k]$ and $y[k] = C[k] x[k]$"),
        (r"$u_1 = a_1 x + b_1$, $u_2 = a_2 x + b_1$", r"$u_1 = a_1 x + b_1$, $u_2 = a_2 x + b_2$"),
        (
            r"$x_1, \dots, x_n$, $a = \sum_{i=1}^n x_i$, $b = \sum_{i=1}^m x_i^2$",
            r"$x_1, \dots, x_n$, $a = \sum_{i=1}^n x_i$, $b = \sum_{i=1}^n x_i^2$",
        ),
    ],
)
def test_the_edits_mend_the_defect(find, note, right):
    (defect,) = find(note)
    assert mended(note, defect) == right
    assert find(right) == []


def test_a_part_that_a_macro_wrote_is_not_edited(find):
    (defect,) = find("$\\newcommand{\\last}{w_n}$\n\n$$S = \\sum_{i=1}^n \\last$$")
    assert (defect.kind, defect.edits) == ("unused-variable", ())


STATED = r"$$v = \frac{a b}{(a + b)^2 (a + b - 1)}$$"
DERIVED = r"$$v = m_2 - m_1^2 = \frac{a b}{(a + b)^2 (a + b + 1)}$$"


def test_a_copy_points_at_the_other_one(find):
    stated, derived = sorted(find(f"{STATED}\n\nFor $a$, $b$, $v$:\n\n{DERIVED}"), key=lambda one: one.span)
    assert (stated.strength, derived.strength) == ("likely", "possible")
    assert (stated.code, stated.message) == ("sign", "another copy of this equation has `+` for this `-`")
    assert [(other.place.line, other.text) for other in stated.related] == [(5, DERIVED[20:-2])]


def test_a_later_section_changes_no_defect(find):
    first = f"# One\n\n{STATED}\n\nFor $a$, $b$, $v$: $L = \\sum_{{j=1}}^k k_j$\n\n"
    whole = find(f"{first}# Two\n\n{DERIVED} with $k_j$")
    assert [one for one in whole if one.span[0] < len(first)] == find(first) != []
