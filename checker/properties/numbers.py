"""The values that a symbol can take."""

from fractions import Fraction

from checker.properties.entry import Handled, Property, Subject
from checker.properties.ranges import Range

_ZERO, _ONE = Fraction(0), Fraction(1)

PROPERTIES = (
    Property(
        "nonnegative",
        Subject.ANY,
        (
            r"\bnon-? ?negative\b(?![- ]def)",
            r"\bn[ãa]?o[- ]negativ[oa]s?|nicht-?negativ\w*|неотрицательн\w+|음이 아닌|非负|非負",
        ),
        Range(low=_ZERO),
        excludes=("positive", "negative"),
        is_domain=True,
    ),
    Property(
        "positive",
        Subject.ANY,
        (
            r"\bpositive\b(?![- ](?:semi|def))",
            r"\bpositiv[oa]s?\b|\bpositifs?\b|\bpositive?[nrs]?\b(?![- ](?:semi|def))",
            r"\bположительн\w+|양수|正数|正实数|为正",
        ),
        Range(low=_ZERO, above_low=True),
        excludes=("negative", "nonnegative"),
        is_domain=True,
    ),
    Property(
        "negative",
        Subject.ANY,
        (
            r"\bnegative (?:real |whole )?(?:number|integer|real|constant|scalar)s?",
            r"(?:(?<=is )|(?<=are )|(?<=be ))(?:strictly )?negative\b(?![- ](?:semi|def|log|of|bin))",
            r"\bnegativ[oa]s?\b|\bnégatifs?\b|\bотрицательн\w+|음수|负数|为负",
        ),
        Range(high=_ZERO, below_high=True),
        excludes=("positive", "nonnegative"),
        is_domain=True,
    ),
    Property(
        "nonzero",
        Subject.ANY,
        (r"\bnon-? ?zero\b|\bn[ãa]?on?[- ]nul\w*|ненулев\w+|非零",),
        Range(nonzero=True),
        is_domain=True,
    ),
    Property(
        "binary",
        Subject.ANY,
        (r"\bbinary\b|\bbin[aá]ri[oa]s?\b|\bbinaires?\b|\bbinäre?\b|бинарн\w+|二值",),
        Range(_ZERO, _ONE, whole=True),
        described="0 or 1",
        excludes=("signs",),
        is_domain=True,
    ),
    Property(
        "signs",
        Subject.ANY,
        (r"\brademacher (?:random )?(?:variables?|signs?|vectors?)",),
        Range(-_ONE, _ONE, whole=True, nonzero=True),
        described="1 or -1",
        excludes=("binary",),
        is_domain=True,
    ),
    Property(
        "whole",
        Subject.ANY,
        (
            r"\bintegers?\b|whole numbers?",
            r"\b[ei]ntei?r[oa]s?\b|\bentiers?\b|ganze Zahl\w*|\bцел[оы]\w+|정수|整数",
        ),
        Range(whole=True),
        is_domain=True,
    ),
    Property(
        "natural",
        Subject.ANY,
        (
            r"natural numbers?|n[uú]meros? natura\w+|entiers? naturels?|natürliche Zahl\w*",
            r"натуральн\w+ числ\w+|자연수|自然数",
        ),
        Range(low=_ZERO, whole=True),
        described="a natural number",
        implies=("whole",),
        is_domain=True,
    ),
    Property(
        "complex",
        Subject.ANY,
        (
            r"\bcomplex(?:[- ]valued| (?:number|variable|scalar|constant|vector|matri|root|function)\w*)",
            r"(?:(?<=is )|(?<=are )|(?<=be )|(?<=all )|(?<=any ))complex\b",
            r"\bcomple[jx][oa]s?\b|\bcomplexes?\b|komplexe Zahl\w*|комплексн\w+|복소수|复数|複素数",
        ),
        Handled.TYPING,
        excludes=("real",),
        is_domain=True,
    ),
    Property(
        "real",
        Subject.ANY,
        (
            r"\breals?\b(?![- ](?:part|world|data|life|time))",
            r"\brea(?:is|les)\b|\bréel(?:le)?s?\b|\breelle?[nr]?\b|(?:веществен|действитель)н\w+|실수|实数|実数",
        ),
        Range(),
        excludes=("complex",),
        is_domain=True,
    ),
    Property(
        "operator",
        Subject.GROUP,
        (
            r"\boperators?\b|\bquaternion\w*|\boctonion\w*|\bobservables\b|\bgrassmann\b|\bpermutations\b",
            r"\blinear (?:maps|transformations)\b|\brotations\b|\bstrings\b|\bfermionic\b|anti-?commuting",
            r"non-?commut\w+|(?:group|ring) elements?|elements? of an? (?:non-?abelian )?(?:group|ring)"
            # The group's own name is not what the words describe.
            r"(?: [^\w\s,.])?",
            r"\boperador\w*|\bopérateurs?\b|\bоператор\w*|연산자|算符|演算子",
        ),
        Handled.TYPING,
        is_domain=True,
    ),
    Property(
        "constant",
        Subject.ANY,
        (
            r"\bconstants?\b|\bfixed\b|deterministic|non-?random",
            r"\bconstantes?\b|\bkonstant\w*|констант\w+|постоянн\w+|상수|常数|常量|定数",
        ),
        Handled.JOINT_LAW,
        excludes=("random",),
        is_domain=True,
    ),
    Property(
        "arbitrary",
        Subject.ANY,
        (
            r"\bany\b|\barbitrary\b|\bevery\b|(?<=for )all\b|(?<=a )general\b",
            r"\b[cq]ua(?:l|is|les)qu\w+|(?<=para )tod[oa]s?\b|(?<=pour )tou\w+|\bquelconques?\b",
            r"\bbeliebig\w*|(?<=für )(?:alle|jede\w?)\b|\bлюб[оаыу]\w+|произвольн\w+|임의의|모든|任意",
        ),
        Handled.DECISION,
    ),
)
