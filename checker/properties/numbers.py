"""The values that a symbol can take."""

from checker.properties.entry import Property, Subject

PROPERTIES = (
    Property(
        "nonnegative",
        Subject.ANY,
        (
            r"\bnon-? ?negative\b(?![- ]def)",
            r"\bn[ãa]?o[- ]negativ[oa]s?|nicht-?negativ\w*|неотрицательн\w+|음이 아닌|非负|非負",
        ),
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
        excludes=("positive", "nonnegative"),
        is_domain=True,
    ),
    Property(
        "nonzero",
        Subject.ANY,
        (r"\bnon-? ?zero\b|\bn[ãa]?on?[- ]nul\w*|ненулев\w+|非零",),
        is_domain=True,
    ),
    Property(
        "binary",
        Subject.ANY,
        (r"\bbinary\b|\bbin[aá]ri[oa]s?\b|\bbinaires?\b|\bbinäre?\b|бинарн\w+|二值",),
        excludes=("signs",),
        is_domain=True,
    ),
    Property(
        "whole",
        Subject.ANY,
        (
            r"\bintegers?\b|(?:whole|natural) numbers?",
            r"\b[ei]ntei?r[oa]s?\b|\bentiers?\b|ganze Zahl\w*|\bцел[оы]\w+|정수|整数",
        ),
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
        excludes=("complex",),
        is_domain=True,
    ),
    Property(
        "operator",
        Subject.GROUP,
        (
            r"\boperators?\b|\bquaternion\w*|\boctonion\w*|\bobservables\b|\bgrassmann\b|\bpermutations\b",
            r"non-?commut\w+|(?:group|ring) elements?|elements? of an? (?:non-?abelian )?(?:group|ring)",
            r"\boperador\w*|\bopérateurs?\b|\bоператор\w*|연산자|算符|演算子",
        ),
        is_domain=True,
    ),
    Property(
        "constant",
        Subject.ANY,
        (
            r"\bconstants?\b|\bfixed\b|deterministic|non-?random",
            r"\bconstantes?\b|\bkonstant\w*|констант\w+|постоянн\w+|상수|常数|常量|定数",
        ),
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
    ),
)
