"""Properties of random variables."""

from checker.properties.entry import Handled, Property, Subject

_IID = r"\bi\.? ?i\.? ?d\b"

PROPERTIES = (
    Property(
        "pairwise independent",
        Subject.GROUP,
        (
            r"pair-?wise[- ]independent|independent in pairs",
            r"independi?entes (?:dois a dois|dos a dos)|deux à deux indépendantes?|paarweise unabhängig",
            r"попарно независим\w+|两两独立",
        ),
        Handled.JOINT_LAW,
        implies=("uncorrelated",),
        excludes=("independent", "not independent"),
    ),
    Property(
        "uncorrelated",
        Subject.GROUP,
        (
            r"\buncorrelated\b|n[ãa]?o[- ]correlacionad[oa]s|non corrélée?s|unkorreliert",
            r"некоррелирован\w+|不相关|無相関",
        ),
        Handled.JOINT_LAW,
        excludes=("not independent",),
    ),
    Property(
        "independent",
        Subject.GROUP,
        (
            rf"\bindependent(?:ly)?\b(?! variable)|{_IID}",
            r"\bindependi?entes?\b|\bindépendante?s?\b|\bunabhängig\w*|\bнезависим\w+|독립|独立|獨立",
        ),
        Handled.JOINT_LAW,
        excludes=("not independent", "pairwise independent"),
    ),
    Property(
        "identical",
        Subject.GROUP,
        (rf"{_IID}|identically|id[eé]nti(?:cam|quem)ente?|identisch verteilt|одинаково распредел\w+|同分布",),
        Handled.JOINT_LAW,
    ),
    Property(
        "not independent",
        Subject.GROUP,
        (r"\bcorrelated|\bdependent\b(?! variable| on)",),
        Handled.JOINT_LAW,
        excludes=("independent", "pairwise independent", "uncorrelated"),
    ),
    Property(
        "Markov",
        Subject.ANY,
        (
            r"(?:first[- ]order |(?<!order ))(?<!semi-)\bmarkov (?:chain|process)(?:e?s)?\b"
            r"(?! monte| of order)",
            r"cade[in]a de markov|chaîne de markov|markov-?kette|цепь маркова|马尔[可科]夫链|マルコフ連鎖",
        ),
        Handled.JOINT_LAW,
        "a Markov chain",
        is_domain=True,
    ),
    Property(
        "hidden Markov",
        Subject.GROUP,
        (
            r"(?<!order )(?<!ive )\b(?:hidden markov (?:model|chain|process)s?|HMMs?)\b"
            # The words up to its symbols.
            r"(?: (?:with|has|whose) (?:\w+ ){0,2}(?:state|output|observation|variable)s?,?)?",
            r"隐马尔[可科]夫|隠れマルコフ",
        ),
        Handled.JOINT_LAW,
        "in a hidden Markov model",
        is_domain=True,
    ),
    Property(
        "discrete",
        Subject.ANY,
        (r"\bdiscrete\b(?![- ]time)", r"\bdiscret[oa]s?\b|\bdiscrète|\bdiskret\w*|дискретн\w+|이산|离散"),
        Handled.JOINT_LAW,
        is_domain=True,
    ),
    Property(
        "symmetric in law",
        Subject.ANY,
        (r"symmetric(?:ally distributed)? (?:about|around) (?:zero|0|the origin)",),
        Handled.JOINT_LAW,
        "symmetric about zero",
    ),
    Property(
        "random",
        Subject.ANY,
        (
            r"\brandom\b|\bnoise\b|\bRVs?\b|\bstopping times?\b|\bestimators?\b",
            r"\baleat[oó]ri[oa]s?\b|\baléatoires?\b|\bZufalls\w+",
            r"случайн\w+|확률 ?변수|随机变量|随机向量|噪声|確率変数",
        ),
        Handled.JOINT_LAW,
        excludes=("constant",),
        is_domain=True,
    ),
)
