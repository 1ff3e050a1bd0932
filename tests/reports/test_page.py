"""The page as a reader uses it, in each browser."""

import re
from dataclasses import replace

import pytest

from checker.findings import FileReport, Place, Remark
from tests.reports.findings_by_hand import chapters, everywhere, render, report, ridge, step

HOSTILE = [
    "<script>document.title = 'taken'</script>",
    r"\text{</math><img src=x onerror=alert(1)>}",
    r"\href{javascript:alert(1)}{x}",
    r"\style{position:fixed}{x} \class{changed}{y} \color{red}{z} \kern-9em w",
    r'\hspace{1em" onclick="alert(1)} \unicode{x3C}img \unicode{xD800} \text{&lt; &Tab;}',
    r"\newcommand{\a}{\a\a} \a",
    "{" * 2000,
    r"`<img src=x onerror=alert(1)>` `\href{javascript:alert(1)}{x}` <img/src=x> = <img>",
]
UNREADABLE = FileReport("gone.md", error="no such file")


def only(kind):
    return f".filter [href='#only-{kind}']"


def verdicts(page):
    return page("seen('.step').map(n => n.classList[1])")


def note(*kinds, **fields):
    return report("b", *(step("b", "b", kind, **fields) for kind in kinds))


@pytest.mark.parametrize("scripts", [True, False])
def test_one_click_shows_one_verdict(show, scripts):
    page = show(ridge(), note("given"), scripts=scripts)
    for kind, expected in [("wrong", ["wrong"]), ("unchecked", ["unchecked"] * 3), ("carried", ["tested"])]:
        page.click(only(kind))
        assert verdicts(page) == expected
        assert page("[seen('.derivation').length, seen('.file').length]") == [1, 1]
    page.click(only("all"))
    assert len(verdicts(page)) == 8
    assert page("all('.filter [aria-current=true]').map(n => n.hash)") == ["#only-all"] * scripts


def test_a_link_shows_its_step_and_the_filter_then_hides_it(show):
    page = show(ridge())
    page.click(only("wrong"))
    page.click(".path a:last-of-type")
    assert "Carries the mistake at line\xa05:6" in page.texts(".step:target")[0]
    page.click(only("wrong"))
    assert verdicts(page) == ["wrong"]


def test_under_any_filter_a_step_shows_the_line_before(show):
    source = "p = q = r = s = t, t = 2u"
    links = zip("pqrs", "qrst", ("given", "proved", "tested", "unchecked"), strict=True)
    steps = [step(source, after, verdict, before=before) for before, after, verdict in links]
    steps.append(
        step(source, "2u", "proved", relation="=>", before="s = t", warnings=(Remark("layout", "x"),))
    )
    page = show(report(source, *steps))
    assert page.texts(".maths") == ["p=q", "=r", "=s", "=t", "⇒2u"]
    expected = {
        "given": "p=q",
        "proved": "q=rs=t⇒2u",
        "tested": "r=s",
        "unchecked": "s=t",
        "warned": "s=t⇒2u",
    }
    for kind, shown in expected.items():
        page.click(only(kind))
        assert "".join(page.texts(".maths")) == shown


def test_a_gradient_that_is_set_to_zero_shows_the_gradient(show):
    source = "g = 2w, 2w = 0"
    equation = step(source, "2w = 0", "proved", relation="=>", before="2w = 0")
    page = show(report(source, step(source, "2w", "given", before="g"), equation))
    page.click(only("proved"))
    assert page.texts(".maths") == ["2w", "⇒2w=0"]


def test_suspects_and_warnings_have_their_own_lists(show):
    unread = FileReport("b.tex", warnings=(Remark("bad-declaration", "no fact", Place(2, 3)),))
    page = show(*chapters(), ridge(), unread)
    assert page.texts("#suspects h2, #suspects a") == ["Worth a look", "theorem.md:3:28", "theorem.md:1:35"]
    assert page.texts("#warnings li") == ["note.md:8:3 a scalar is added to a matrix", "b.tex:2:3 no fact"]
    page.click("#suspects a")
    assert page.texts(":target .doubt") == [
        "62% likely to be a slip: j is free on one side only; say what it is"
    ]
    page.click(only("suspect"))
    assert verdicts(page) == ["given", "unchecked"]
    assert page("all('a').filter(n => !document.getElementById(n.hash.slice(1))).length") == 0


def test_a_step_that_was_verified_is_listed_first(show):
    found = ridge()
    page = show(found, since="<b>v1", regressed=frozenset({(found.path, found.steps[4].place)}))
    assert page.texts("h2")[0] == "Verified at <b>v1, and now refuted"
    page.click(only("regressed"))
    assert verdicts(page) == ["unchecked"]


def test_a_suspect_that_was_verified_is_counted_once(show):
    found = note("unchecked", suspicion=0.8)
    page = show(found, since="main", regressed=frozenset({(found.path, found.steps[0].place)}))
    assert (page.texts("h1"), page.texts("#suspects")) == (["1 step now refuted"], [])


def test_the_verdicts_are_explained(show):
    page = show(ridge())
    names = {name.split(" ", 1)[1] for name in page.texts("#key dt")}
    assert names == {"proved", "tested", "conditional", "wrong", "given", "unchecked", "spoiled", "warned"}
    assert len(set(page.texts("#key dd"))) == len(names)
    assert "2 of 7 claims verified" in page.texts("#coverage")[0]


def test_a_reason_typesets_its_symbol_and_leads_to_its_first_step(show):
    page = show(note("unchecked", code="missing-fact", subject=r"\alpha"))
    assert page.texts("#reasons li") == ["1 step: missing fact about α (first)"]
    page.click("#reasons a")
    assert len(page.texts(".step.unchecked:target")) == 1


def test_the_words_of_a_suspects_reason_are_not_typeset(show):
    page = show(note("unchecked", code="notation", subject="dots with no pattern", suspicion=0.4))
    assert page.texts("#reasons li") == ["1 step: unsupported notation: dots with no pattern (first)"]


def test_a_result_that_is_spoiled_or_doubted_wears_no_tick(show):
    page = show(ridge(), note("proved", suspicion=0.3))
    ticked = page("all('.step').map(n => n.textContent.includes('✓'))")
    assert ticked == [True] + [False] * 7
    edges = page("all('.step').map(n => getComputedStyle(n).borderLeftColor)")
    assert edges[2] == edges[1] != edges[0] != edges[7]


@pytest.mark.parametrize(
    ("reports", "view", "heading"),
    [
        ([UNREADABLE], {}, "1 file could not be checked"),
        ([note("proved"), UNREADABLE], {}, "1 file could not be checked"),
        ([ridge(), UNREADABLE], {}, "1 mistake found, 1 file could not be checked"),
        ([FileReport("empty.md")], {}, "Nothing was verified"),
        ([note("given", "unchecked")], {}, "Nothing was verified"),
        ([note("proved", "unchecked")], {}, "1 of 2 claims verified"),
        ([note("proved"), note("given", suspicion=0.5)], {}, "1 step worth a look"),
        (
            [note("proved"), note("given", silenced=True)],
            {"baselined": 1},
            "1 of 2 claims verified, 1 finding hidden",
        ),
        ([replace(note("proved"), warnings=(Remark("x", "y"),))], {}, "1 of 1 claim verified, 1 warning"),
    ],
)
def test_the_heading_never_reassures_wrongly(show, reports, view, heading):
    page = show(*reports, **view)
    assert page.texts("h1") == [heading]
    assert page.texts("#errors li") == ["gone.md: no such file"] * (UNREADABLE in reports)


@pytest.mark.parametrize("width", [320, 1200])
def test_the_latex_opens_in_place_and_can_be_copied(show, width):
    page, summary = show(ridge(), width=width), ".step.wrong summary"
    page(f"one('{summary}').scrollIntoView({{block: 'center'}})")
    closed = page(f"box(one('{summary}'))")
    page.click(summary)
    assert page(f"box(one('{summary}'))") == closed
    assert 0 <= page("box(one('[open] dl'))")["top"] - closed["bottom"] < 20
    assert page.texts("[open] dt") == ["Line beforeCopy", "WrittenCopy", "Should beCopy"]
    page.click("[open] dt:last-of-type button")
    assert page.texts("[open] button")[-1] == "Copied"
    page("document.body.appendChild(document.createElement('textarea')).focus()")
    page.press("Control", "v")
    assert page("one('textarea').value") == ridge().steps[1].fix


def test_without_a_script_one_click_selects_the_latex(show):
    page = show(ridge(), scripts=False)
    page.click(".step.wrong summary")
    page.click("[open] dd:last-of-type pre")
    assert page("getSelection().toString()").strip() == ridge().steps[1].fix


@pytest.mark.parametrize("width", [320, 390, 840, 1200])
def test_the_filter_bar_covers_neither_the_focus_nor_a_heading(show, width):
    page = show(ridge("a.md"), *chapters(), ridge("b.md"), ridge("c.md"), width=width)
    clear = "(n => box(n).top >= Math.max(box(one('.filter')).bottom, 0) - 1 && box(n).top < innerHeight)"
    for link, target in [("#coverage [href='#f4']", "#f4 h3"), ("#suspects a", ":target")]:
        page.click(link)
        assert page(f"{clear}(one('{target}'))")
    page("one('#f5 summary').focus()")
    for _ in range(16):
        page.press("Shift", "Tab")
        assert page(f"{clear}(document.activeElement)")


@pytest.mark.parametrize("width", [320, 1200])
def test_a_link_lands_on_its_step_in_a_long_report(show, width):
    source = "b\n" * 400
    steps = [
        replace(step(source, "b", "wrong" if n == 300 else "proved"), line=n, derivation=n)
        for n in range(400)
    ]
    page = show(report(source, *steps), width=width)
    page.click("#mistakes a")
    page("frame().then(frame).then(frame)")
    assert -1 < page("box(one('.step.wrong')).top") < 400


def test_the_filter_bar_stays_in_sight_on_a_desk(show):
    page = show(ridge("a.md"), ridge("b.md"))
    page("one('#f2').scrollIntoView()")
    assert page("box(one('.filter')).top") == 0


def test_the_page_is_one_file(show):
    page = show(ridge(), *chapters())
    assert page("[...document.fonts].map(font => font.status)") == ["loaded"]
    assert page("performance.getEntriesByType('resource').filter(r => !r.name.startsWith('data:'))") == []
    assert page.events == []
    assert "SIL OPEN FONT LICENSE" in render("html")


def test_the_page_follows_a_dark_system(show):
    page = show(ridge())
    # No browser-neutral command sets the scheme, so the rule for it is switched on instead.
    dark = "[...document.styleSheets[0].cssRules].find(r => r.conditionText?.includes('scheme: dark'))"
    page(f"{dark}.media.mediaText = 'all'")
    style = "getComputedStyle(document.body)"
    background, ink = (
        list(map(int, re.findall(r"\d+", c))) for c in page(f"[{style}.backgroundColor, {style}.color]")
    )
    assert max(background) < 64 and min(ink) > 192


def test_an_authors_text_stays_text(show):
    page = show(*(each for text in HOSTILE for each in everywhere(text)))
    active = "img, [onclick], [href]:not([href^='#']), math [mathcolor], math .changed"
    active += ", math [style]:not([style^='margin-left:-0.1'])"
    assert page(f'[document.title, all("{active}").length, all("script").length]') == [
        "stepcheck report",
        0,
        1,
    ]
    assert HOSTILE[0] in page.texts("main")[0]
