"""The page shows mathematics as it was written, in each browser and at each width."""

import pytest

from checker import check_text
from tests.reports.findings_by_hand import chapters, report, ridge, step


def given(*formulas):
    source = "\n".join(formulas)
    return report(source, *(step(source, latex, "given", derivation=n) for n, latex in enumerate(formulas)))


def test_the_wrong_term_stands_beside_its_correction(show):
    page = show(ridge())
    assert page.texts(".step.wrong .changed")[:2] == ["−", "+"]
    written, corrected, *_ = page("all('.step.wrong .changed').map(box)")
    assert written["right"] < corrected["left"]
    base, exponent = page("[...one('.faulty msup').children].map(box)")
    assert exponent["bottom"] < base["bottom"]


@pytest.mark.parametrize(
    ("latex", "fault", "marked"),
    [("(a + b)^2 + c]", "]", ["]"]), (r"\left[ a \right) + b", ")", []), ("a + b", "a + b", [])],
)
def test_a_fault_with_no_correction_is_marked(show, latex, fault, marked):
    page = show(report(latex, step(latex, latex, code="bracket", fault=fault)))
    assert (page.texts(".maths .changed"), page.texts(".maths code")) == (marked, [])


def test_a_reversed_inequality_has_one_sign(show):
    fields = {"relation": ">=", "before": "x", "fix": r"\le x + 1"}
    page = show(report(r"x \ge x + 1", step(r"x \ge x + 1", r"\ge x + 1", **fields)))
    assert page.texts(".maths") == ["x≥x+1", "x≤x+1"]


def test_a_relation_keeps_the_authors_spelling(show):
    links = [(r"\ll", "<"), (r"\simeq", r"\approx"), (r"\equiv", ":="), (r"\not=", "!="), ("<=", "<=")]
    links += [(r"\subseteq", "other"), (r"\not\in", "other"), (r"\overset{\text{d}}{=}", "=")]
    source = "\n".join(rf"a {sign} & {n}" for n, (sign, _) in enumerate(links))
    page = show(
        report(source, *(step(source, str(n), "given", relation=r) for n, (_, r) in enumerate(links)))
    )
    assert page.texts(".maths") == ["a≪0", "a≃1", "a≡2", "a≠3", "a≤4", "a⊆5", "a∉6", "a=d7"]


def test_a_line_covers_its_whole_sum(show):
    page = show(given(r"\overline{x + y}", r"\bar{u + v}"))
    lines = "all('.overline').map(n => [box(n), box(n.firstChild), getComputedStyle(n).borderTopWidth])"
    assert len(page(lines)) == 2
    for line, covered, thickness in page(lines):
        assert line["width"] >= covered["width"] > 30 and line["top"] < covered["top"] and thickness != "0px"


def test_slashes_stars_and_alignment_marks(show):
    page = show(given(r"b \not= c", r"\operatorname*{argmax}_x", r"p \\ &\quad + q"))
    assert page.texts(".maths") == ["a=b≠c", "a=argmaxx", "a=p+q"]
    name, limit = page("[...one('munder').children].map(box)")
    assert limit["top"] >= name["bottom"] - 1
    first, second = page("all('mi').filter(n => /^[pq]$/.test(n.textContent)).map(box)")
    assert second["top"] > first["bottom"]


def test_the_rows_under_a_sum_are_stacked(show):
    first, second = show(given(r"\sum_{\substack{i < j \\ j < n}} x"))("all('munder mtd').map(box)")
    assert second["top"] >= first["bottom"] - 1


def test_a_lone_brace_is_as_tall_as_its_cases(show):
    note = r"$$f(x) = \left\{ \begin{array}{ll} 1 & a \\ 2 & b \\ 3 & \text{if $x < 0$} \end{array} \right.$$"
    page = show(check_text(note))
    brace, table = page("[box(one('mtable').previousSibling), box(one('mtable'))]")
    assert brace["height"] > 0.8 * table["height"] > 40
    assert page.texts(".maths code") == []


def test_the_mathematics_in_a_message_is_typeset(show):
    fields = {
        "message": r"`\sigma` should be squared, unless `A is symmetric`",
        "counterexample": r"with \mu = 2, y^(1) = 3: it fails",
    }
    page = show(report("a >= b", step("a >= b", "b", relation=">=", **fields)))
    assert (page.texts("#mistakes math"), page.texts("#mistakes code")) == (["σ"], ["A is symmetric"])
    [shown] = page.texts(".step")
    assert "≥" in shown and "μ = 2, y(1) = 3: it fails" in shown and "\\" not in shown


def test_a_left_side_is_left_out_only_after_itself(show):
    source = "y = f + e = g, g + e < 1, e > 0"
    links = [("y", "=", "f + e"), ("f + e", "=", "g"), ("g + e", "<", "1 + e"), ("e", ">", "0")]
    steps = [step(f"{source} 1 + e", after, "tested", before=b, relation=sign) for b, sign, after in links]
    assert show(report(source, *steps)).texts(".maths") == ["y=f+e", "=g", "g+e<1+e", "e>0"]


def test_alternatives_that_hold_a_macro_are_shown_as_source(show):
    fields = {"alternatives": (r"-\vec x", r"2\vec x"), "typeset": ("a", r"\mathbf{x}", None)}
    page = show(report(r"\vec x", step(r"\vec x", r"\vec x", **fields)))
    assert page.texts(".maths code") == [r"\vec x", r"-\vec x", r"2\vec x"]


def test_both_places_of_a_disagreement_are_typeset(show):
    page = show(*chapters())
    assert page.texts("#f1 .given.suspect .maths")[-1] == "1λ2"
    page.click(".related a")
    assert page("one('#f2 .step:target').classList.contains('proved')")


def wide(written, corrected):
    terms = " + ".join(f"x_{{{n}}}" for n in range(25))
    after, fix = (rf"\frac{{{terms} {change} + {terms}}}{{2}}" for change in (written, corrected))
    return report(after, step(after, after, fix=fix), path="a" * 200)


@pytest.mark.parametrize("width", [320, 390])
def test_on_a_phone_the_changed_term_is_in_view(show, width):
    page = show(ridge(), wide("- z", "+ z"), wide("+ z", "+ 2z"), *chapters(), width=width)
    assert page("document.documentElement.scrollWidth") <= width
    found = page("all('.pair .maths').map(n => [box(n), box(n.querySelector('.changed, .beside'))])")
    assert len(found) == 10
    assert all(
        0 <= frame["left"] <= term["left"] < term["right"] <= frame["right"] <= width for frame, term in found
    )


@pytest.mark.parametrize("width", [320, 390])
def test_a_long_sum_wraps_in_order_without_a_script(show, width):
    after = " + ".join(rf"\exp(a_{{{n}}})" for n in range(30))
    page = show(report(after, step(after, after, fix=f"{after} - 1")), width=width, scripts=False)
    assert page("all('.maths').every(n => n.scrollWidth <= n.clientWidth)")
    pieces = page("all('.mended math').map(box)")
    assert pieces[-1]["top"] > pieces[0]["bottom"]
    for piece, following in zip(pieces, pieces[1:], strict=False):
        assert following["left"] >= piece["right"] - 1 or following["top"] >= piece["bottom"] - 1


@pytest.mark.parametrize("width", [320, 390])
def test_a_formula_that_scrolls_says_so(show, width):
    page = show(ridge(), wide("- z", "+ z"), width=width)
    state = """seen('.maths').map(n => [n.scrollWidth > n.clientWidth + 1, n.getAttribute('tabindex') == '0',
        getComputedStyle(n.parentNode, '::after').content.includes('scrolls')])"""
    assert set(map(tuple, page(state))) == {(True, True, True), (False, False, False)}


def test_without_a_script_a_shadow_marks_the_hidden_edge(show):
    page = show(wide("- z", "+ z"), width=320, scripts=False)
    page("one('.pair').scrollIntoView()")
    shaded = page.screenshot()
    page("all('.maths').forEach(n => n.style.background = 'none')")
    assert page.screenshot() != shaded
