"""The words that name a theorem, a proof or the like: as an environment, a directive or a lead-in."""

import re

from checker.documents.model import Part

# Titles as they are printed, in English, Portuguese, Spanish, French, German, Italian, Russian, Chinese,
# Japanese and Korean.
_TITLES = {
    Part.THEOREM: "theorem lemma proposition corollary claim fact property teorema lema proposição "
    "proposición corolário corolario théorème lemme corollaire propriété satz hilfssatz korollar folgerung "
    "behauptung proposizione corollario теорема лемма утверждение следствие предложение "
    "定理 引理 命题 命題 推论 補題 性质 정리 보조정리 따름정리 명제",
    Part.DEFINITION: "definition definição definición définition definizione определение 定义 定義 정의",
    Part.PROOF: "proof prova demonstração demostración prueba preuve démonstration beweis dimostrazione "
    "доказательство 证明 証明 證明 증명",
    Part.EXAMPLE: "example counterexample exemplo ejemplo exemple beispiel esempio "
    "пример 例 例子 例题 例題 예 예제",
    Part.EXERCISE: "exercise problem question exercício problema questão pergunta ejercicio exercice "
    "problème aufgabe übung esercizio упражнение задача 习题 练习 问题 問題 演習 문제 연습문제",
    Part.SOLUTION: "solution answer solução resolução resposta solución respuesta corrigé réponse lösung "
    "soluzione решение ответ 解 解答 答案 풀이",
    Part.REMARK: "remark observation observação observación remarque bemerkung osservazione "
    "замечание 注记 참고",
    Part.CASE: "case caso cas fall случай 情形 情况 場合 경우",
}
# What authors and packages call them in the source.
_SHORT_NAMES = {
    Part.THEOREM: "thm theo theor thrm teo lem lma lemm prop prp propo cor coro corol corr clm result "
    "conjecture conj cnj criterion",
    Part.DEFINITION: "def defn defi dfn defin",
    Part.PROOF: "pf prf dem demo proofof proofsketch ieeeproof",
    Part.EXAMPLE: "ex exa exm exmp exmpl exam examp expl eg examples bsp",
    Part.EXERCISE: "exr exer exerc exo xca prob homework homeworkproblem hw task",
    Part.SOLUTION: "sol soln solu solutions ans solutionorbox solutionorlines",
    Part.REMARK: "rem rmk remk rmrk remarks obs",
}
_BY_TITLE = {word: part for part, words in _TITLES.items() for word in words.split()}
_BY_NAME = _BY_TITLE | {word: part for part, words in _SHORT_NAMES.items() for word in words.split()}
_WITHIN_A_NAME = re.compile(r"(?:theorem|lemma|proposition|corollary|definition|example|exercise)(?!s|list)")
_DECORATED = re.compile(r"(?:my|new|named|tcb|boxed|prf:|proof:)?(.+?)(?:box|env|block|-start)?\*?")

TITLE = "|".join(sorted(_BY_TITLE, key=len, reverse=True))
_LEAD_IN = re.compile(
    rf"\s*(?i:(?:worked|main|numerical|alternative|another) )?(?P<title>(?i:{TITLE}))(?![^\W\d])"
    r"(?P<number> ?\(?(?:[A-Z]\.?)?\d+(?:[.-]\d+)*[a-z]?\)?| \(?(?:[IVX]+|[A-Z])\b\)?| \([a-z]+\))?"
    r"(?P<rest>.{0,40})",
    re.S,
)
# "Theorem 2 shows" starts a sentence about a theorem; "Theorem 2 Let" had its title in bold.
_ENDS_TITLE = re.compile(r" ?(?:[.:：．。、)\[(（—–]|- |\n)| *\Z")
_OF_WHAT = re.compile(r" (?:of|sketch|idea|outline|de|du|von|del?)\b", re.I)
_SOLVES = re.compile(rf" (?:to|of|for) (?:{TITLE})", re.I)

END_OF_PROOF = re.compile(r"[∎□◻■◼▢▯]|\bQ\.?E\.?D\b\.?|证毕|証明終")
FORMULA_ENDS_PROOF = re.compile(
    r"\\(?:(?:black)?square|Box|qed(?:symbol|here)?|text[a-z]*\s*\{\s*Q\.?E\.?D\.?)"
    r"(?:[\s}$.]|\\\\|\\end\s*\{[^{}]*\})*\Z"
)


def part_named(name: str) -> Part | None:
    """What an environment, a directive or a class of this name holds."""
    name = name.strip().lower()
    plain, within = _DECORATED.fullmatch(name), _WITHIN_A_NAME.search(name)
    return _BY_NAME.get(name) or _BY_NAME.get(within[0] if within else plain[1] if plain else "")


def part_titled(title: str) -> Part | None:
    """The part that a printed title such as "Main Theorem" names."""
    return next(filter(None, map(_BY_TITLE.get, re.findall(r"[^\W\d]+", title.lower()))), None)


def part_led_in(paragraph: str, *, before_reference: bool = False) -> Part | None:
    """The part that a paragraph or a heading opens with words such as "Example 3."."""
    found = _LEAD_IN.match(paragraph)
    if found is None or paragraph.lstrip()[0].islower():
        return None
    part, rest = _BY_TITLE.get(found["title"].lower()), found["rest"]
    if (part is Part.PROOF and _OF_WHAT.match(rest)) or (part is Part.SOLUTION and _SOLVES.match(rest)):
        return part
    if before_reference and not rest.strip(" ("):
        return None
    if part is Part.CASE and not found["number"] and rest.strip()[:1] not in ("", ":"):
        return None
    return part if _ENDS_TITLE.match(rest) or (rest[0] == " " and rest[1].isupper()) else None
