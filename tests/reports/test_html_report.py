import os
import re
import shutil

import pytest

from checker.reports.mathml import typeset
from tests.reports.findings_by_hand import everywhere, render, report, ridge, step

HOSTILE = [
    "<script>document.title = 'taken'</script>",
    r"\text{</math><img src=x onerror=alert(1)>}",
    r"\href{javascript:alert(1)}{x}",
    r"\style{position:fixed}{x} \class{changed}{y} \color{red}{z}",
    r'\hspace{1em" onclick="alert(1)} \unicode{x3C}img \unicode{xD800}',
    r"\newcommand{\a}{\a\a} \a",
    "{" * 2000,
    r"`<img src=x onerror=alert(1)>` `\href{javascript:alert(1)}{x}` <img/src=x> = 1",
]


def highlighted(markup):
    return "".join(re.findall(r'class="changed[^>]*>([^<]*)', markup))


@pytest.mark.parametrize(
    ("latex", "other", "expected"),
    [
        ("a - b", "a + b", "−"),
        (r"\frac{x^2}{2}", r"\frac{x^3}{2}", "2"),
        ("a + 2b", "a + b", "2"),
        ("a", "a", ""),
    ],
)
def test_what_differs_is_highlighted(latex, other, expected):
    assert highlighted(typeset(latex, unlike=other)) == expected


def test_broken_latex_is_shown_as_source():
    assert typeset(r"\left( a < b^") == r"<code>\left( a &lt; b^</code>"


def test_layout_marks_are_not_typeset():
    assert typeset(r"a \nonumber \\ &+ b \label{eq}") == typeset("a + b")


def test_fonts_become_letters_of_their_own():
    assert re.sub("<[^>]*>", "", typeset(r"\mathbf{xy} \boldsymbol{\mu} \mathbb{R}")) == "𝐱𝐲𝝁ℝ"


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        assert not os.environ.get("CI"), "CI must install chromium"
        pytest.skip("chromium is not installed")
    from playwright.sync_api import sync_playwright

    root = hasattr(os, "geteuid") and os.geteuid() == 0
    flags = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"]
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=flags, chromium_sandbox=not root)


@pytest.fixture
def show(browser):
    def open_page(*reports, **options):
        page = browser.new_page(offline=True, **options)
        page.set_content(render("html", *reports))
        return page

    yield open_page
    for context in browser.contexts:
        context.close()


def test_the_wrong_term_stands_beside_its_correction(show):
    pair = show(ridge()).locator(".step.wrong .pair").first
    written, corrected = pair.locator(".changed").all()
    assert (written.text_content(), corrected.text_content()) == ("−", "+")
    assert written.bounding_box()["x"] < corrected.bounding_box()["x"]
    base, exponent = (part.bounding_box() for part in pair.locator("msup").first.locator("> *").all())
    assert exponent["y"] < base["y"]


def test_the_filter_and_the_path_of_a_mistake(show):
    page = show(ridge())
    assert page.locator(".step:visible").count() == 7
    for verdict in ("proved", "tested", "conditional", "unchecked"):
        page.uncheck(f"#show-{verdict}")
    assert page.locator(".step:visible").count() == page.locator(".derivation:visible").count() == 1
    page.locator(".path a").last.click()
    assert "Carries the mistake at 5:6" in page.locator(".step:target:visible").inner_text()


def test_verdicts_and_coverage_are_in_words(show):
    page = show(ridge())
    assert page.locator(".step .badge").all_inner_texts()[:2] == ["✓✓ proved", "✗ wrong"]
    assert "2 of 7 claims verified" in page.locator(".coverage").inner_text()


def test_the_mathematics_in_a_message_is_typeset(show):
    fields = {
        "message": r"`\sigma` should be squared",
        "counterexample": r"with \mu = 2, y^(1) = 3: it fails",
    }
    page = show(report("a >= b", step("a >= b", "b", relation=">=", **fields)))
    assert page.locator(".mistakes math").text_content() == "σ"
    shown = page.locator(".step").text_content()
    assert "≥" in shown and "μ = 2" in shown and "\\" not in shown


def test_a_reason_typesets_its_symbol_and_leads_to_its_first_step(show):
    page = show(report("a = b", step("a = b", "b", "unchecked", code="missing-fact", subject=r"\alpha")))
    reason = page.locator("li", has_text="missing fact")
    assert reason.text_content() == "1 step: missing fact about α (first)"
    reason.locator("a").click()
    assert page.locator(".step.unchecked:target").count() == 1


def test_a_left_side_is_left_out_only_after_itself(show):
    source = "y = f + e = g, g + e < 1, e > 0"
    links = [("y", "=", "f + e"), ("f + e", "=", "g"), ("g + e", "<", "1 + e"), ("e", ">", "0")]
    steps = [step(f"{source} 1 + e", after, "tested", before=b, relation=sign) for b, sign, after in links]
    page = show(report(source, *steps))
    assert page.locator(".maths").all_text_contents() == ["y=f+e", "=g", "g+e<1+e", "e>0"]


def test_a_dark_phone(show):
    long = r"\frac{" + "x + " * 80 + "1}{2}"
    wide = report(long, step(long, long, fix="-" + long), path="a" * 200)
    page = show(ridge(), wide, viewport={"width": 360, "height": 700}, color_scheme="dark")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    background = page.evaluate("getComputedStyle(document.body).backgroundColor")
    assert max(map(int, re.findall(r"\d+", background))) < 64


def test_an_authors_text_stays_text(show):
    page = show(*(each for text in HOSTILE for each in everywhere(text)))
    assert page.title() == "stepcheck report"
    active = "script, img, [onclick], [href]:not([href^='#']), math [style], math [mathcolor], math .changed"
    assert page.locator(active).count() == 0
    assert HOSTILE[0] in page.locator("main").inner_text()
