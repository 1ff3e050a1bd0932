"""The words that steer a reading, as regular expressions by language. Another language is one more table.

The words for a property stand in its own entry, in `checker.properties`.
"""

import re
from functools import cache

# Where an inline formula stands in a sentence.
MARK = "[\U000f0000-\U000ffffd]"

LANGUAGES: dict[str, dict[str, str]] = {
    "English": {
        "matrix": r"\bmatri(?:x|ces)\b",
        "row": r"\brow vectors?\b",
        "having": r"\b(?:has|have|having|with) (?:\w+ ){0,2}$",
        "column": r"(?<!row )\b(?:eigen)?vectors?\b",
        "scalar": r"\bscalars?\b|real numbers?",
        "mean": r"\b(?:mean|expectation|expected value)\b",
        "the noise": r"\bthe (?:noise|errors?|disturbances?)(?: terms?)?(?= (?:is|are|has|have)\b)",
        "zero mean": r"zero[- ]mean|mean (?:zero|0)|\bcent(?:e?red)\b(?= random| noise)"
        r"|standard (?:normal|gauss)",
        "variance": r"\bvariances?\b|covariance matrix",
        "deviation": r"standard deviations?\b",
        "unit variance": r"unit[- ]variance|variance (?:one|1)"
        r"|standard (?:normal|gauss)",
        "correlation": r"\bcorrelation\b",
        # "Log-normal" and "approximately normal" are not normal.
        "normal": r"(?<!-)(?<!ly )(?<!not )(?<!log )\b(?:normal(?:ly)?\b(?! vector| equation)|gaussian\b)"
        r"|\b(?:joint|independent|identical)ly (?:normal|gaussian)|mean[- ](?:normal|gaussian)",
        "of": r" (?:of|with|from) (?:the |an? )?(?:\w+ ){0,2}",
        "pairs": r"\bpairs\b",
        "small": r"\bsmall $",
        "large": r"\blarge $",
        "within": r"\b(?:in|on|interval) $",
        "rows": r"\brows?\b(?! vector)",
        "columns": r"\bcolumns?\b(?! vector)",
        "negation": r"\bnot\b|\bnon-?$|n't\b|\bno\b|\bneither\b|\bnor\b"
        r"|\bnever\b|\bcannot\b|\bfar from\b|\bfails? to\b",
        # A word before a property that makes it another one, unless it is also in the next entry.
        "modifier": r"\b(?:\w+-|\w+ly |(?:almost|block|near|semi|quasi|pseudo|skew|anti|mean|centro"
        r"|left|generali[sz]ed|piecewise) ?)$",
        # The words before a property that neither state nor deny it, and those after it.
        "doubt": r"\b(?:unless|whether|hope[sd]?|either)\b[^,;]*$|\b(?:positive|negative|even|odd) or $"
        r"|\b(?:sometimes|seldom|(?:may|might|could|can) (?:also |well )?be) (?:an? )?$",
        "wish": r"\b(?:would like|wish|want)s?\b[^,;]*\bto be (?:an? )?$"
        rf"|^\W*(?:were|is|are) {MARK} $"
        rf"|\b(?:often|one of|later|in (?:many|some) \w+)\b[^,;]*{MARK} (?:is|are) $",
        "in another sense": r" (?:up to|except|with respect to|on (?:the|a) subspace)\b"
        rf"| in the (?:{MARK}|weighted)[- ](?:norm|inner)",
        "of no variable": r" of (?:time|position|the (?:choice|order|basis))\b",
        "has": r"\b(?:has|have|having|with) (?:an? |\w+ly )?$",
        "part": r" (?:mean|variance|real part|imaginary part|part|blocks?|sparsity|pattern"
        r"|derivative|slope|trace|determinant|sum|probability|measure|inverse|diagonal(?! matri))\b",
        "one point": r"\b(?:there (?:is|exists)(?: an?| some)?|for some|fixed point|the root) $",
        "in part": r" (?:on average|with probability (?!one\b(?! half))\w|only (?:in|on|for|if|when)\b)",
        "qualifier": r" or (?:not|zero|negative|positive)\b"
        rf"| (?:of {MARK} )?(?:given|conditional(?:ly)? on)\b",
        # What follows is not the subject, but something made from it.
        "made from": r"\b(?:sum|product|difference|ratio|part|derivative|slope|determinant|trace|norm|square"
        r"|logarithm|mean|average|maximum|minimum) of $|\bat $",
        "emphasis": r"\b(?:mutual|strict|statistical|stochastical|joint|clear|obvious|trivial|necessari"
        r"|actual|total|complete|ful|pure|identical|independent|normal|uniform|usual|typical|on|simp"
        r"|general|random|equal|high|strong|positive|negative|exponential|final|name|similar|additional)ly $",
        "copula": r"\b(?:is|are|be|being|has|have|denotes?|denoting|represents?|forms?(?= an? )|as|with)\b",
        "article": r"(?:an?|the|some|our|its|their|one|two|three)\b",
        "preposition": r"\b(?:of|for|in|from|by|to|on|than|between|whose|which|that|if|when)\b",
        "conjunction": r"\band\b|\bor\b|\bboth\b",
        "where": r"(?:where|with|here|in which|and where|using|since|because)\b",
        "provided": r"(?:if|when(?:ever)?|for|provided|assuming|as long as|as)\b",
        "assumes": r"\b(?:let|defin\w+|denot\w+|assum\w+|suppos\w+|instead|consider|constraint|subject to"
        r"|if|case|requir\w+|impos\w+|satisf\w+|such that|conditions?|hypothes[ie]s|we want)\b",
        "lasting": r"\b(?:let(?! it\b| them\b)|assum\w+|suppos\w+|defin\w+|throughout"
        r"|from (?:now|here) on)\b",
        "constraints": r"\bsubject to\b|\bs\. ?t\.",
        "solve": r"\bsolve\b(?! (?:this|it|that|these|them|the above)\b| for\b)"
        r"|\bfind (?:all|the|every|\W)|\broots? of\b|\bfor (?:which|what)\b"
        r"|\bdetermine (?:all|the values?)\b|\b(?:compar|match)\w+ (?:the )?coefficients"
        r"|\bequating\b|\bset(?:ting)? (?:\w+ ){1,3}equal\b(?! to)",
        "hypothesis": r"\bif\b(?! we| you| one| and only)(?<!only if)|\bwhen(?:ever)?\b(?! we| you)"
        r"|\bunless\b|\b(?:special|the|this) case (?:of|where|when|that|in which)|\bspecial case\b"
        rf"|\b(?:example|for instance|as a check|recovers?|reduces to)\b|^\W*(?:for|with|at|case) {MARK}"
        rf"|\b(?:initiali[sz]e(?: \w+){{0,3}}|initially|typically|usually|in the limit),? {MARK}",
        # The opening of a sentence that speaks of one place, time or trial, and the ones that only seem to.
        "scene": r"(?:at|on|in|for|under|near|before|after|with(?:out)?|away|(?:in|out)side|along|during"
        r"|later|elsewhere|initially|ideally|setting|putting|plugging|substituting|evaluating|some)\b",
        "no scene": r"in (?:fact|particular|other words|addition|th(?:is|at) case|what follows|the following)"
        r"|for (?:simplicity|convenience|brevity|now|any|all|every|each)|without loss"
        r"|(?:at|for|in|with|under) (?:th(?:is|at|ese)|our|the same)\b|(?:substituting|plugging|putting) th",
        # The words before a value that holds in one place.
        "occasion": r"\b(?:at|near|around|about|for|along|on|line|curve|circle|plane|point|surface"
        r"|boundary|hypothesis|case is|the case|first (?:set|take)|from|before|after"
        r"|(?:default|choice) is|e\.g\.,?|(?:start|begin)s? with|check,? (?:put|set|take)"
        r"|(?:plot|figure|curve) (?:uses|with)) $",
        # The words after a value that is itself what the sentence is about.
        "as a subject": r" (?:means|indicates|corresponds|gives|yields|represents|(?:min|max)imi[sz]es|would"
        r"|as a (?:test|check)|is (?:trivial|special|excluded))\b",
        # The words before and after one that is not said to hold at all.
        "open question": r"\b(?:until|once|whether|except(?: \w+)?|event|only (?:if|for|when)|iff|want) $"
        r"|\beither $|^\W*(?:why )?(?:is|does) $|\b(?:exclud\w+|reject\w*|tests?|other than|apart from) $"
        r"|\b(?:(?:probability|chance|impossible) that|set where|how often|cannot have) $",
        "region": r"\b(?:for|region|half-\w+|(?:check|test)s? that) $",
        "drops": r"\b(?:(?:drop|relax|remov|lift)\w*|without) th(?:is|at|ese|e last)"
        r"(?: (?:assumption|condition|restriction|hypothes|constraint)|,)",
        "changes it": r"\bnow\b.*\b(?:let|allow|suppose|assume|take)(?: that)? (?:it|they|them)\b"
        r"|\b(?:it|they) (?:is|are|need) no longer\b|\bnow (?:it is|they are) not\b",
        # It widens or replaces what was assumed of the symbols that it names.
        "loosens": rf"\b(?:now|here on|instead)\b.*{MARK} (?:may|need not|depends on"
        r"|(?:is|are|be|has|have) (?:an? )?(?:only|not|no longer|any|in any|arbitrary|real\W*$|uniform"
        r"|non-?sym|asym|indef|negative[- ](?:semi|def)|mean|variance|correlation))"
        r"|\bno longer (?:requir|assum)|\b(?:drop|relax)\w* the (?:assumption|condition|requirement)"
        rf"|\bextend\w* \w+ to (?:\w+ ){{1,2}}{MARK}|{MARK} of (?:either|any) sign|^\W*for negative {MARK}",
        "gives up": r"\b(?:now|no longer|need not|without|drop\w*|relax\w*|too|even (?:if|when|for))\b",
        "without": r"\b(?:without|drop\w*|relax\w*|give up|lose) (?:the )?(?:assum\w+ )?(?:of )?",
        # The opening of a sentence that leaves the case which was last supposed.
        "other case": r"(?:otherwise|if not|if th(?:is|at) fails|conversely|(?:in )?the other case"
        r"|(?:but )?in (?:the )?general|for (?:an? )?(?:general|arbitrary))\b",
        "contradiction": r"\bcontradict(?:s|ing|ed)\b|\ba contradiction\b(?!,? (?:that|suppose|assume))"
        r"|\babsurd",
        "supposes": r"\b(?:assum|suppos)\w+",
        "by chance": rf" (?:with|has) probability| for (?:some|even|odd) {MARK}",
        "so": r"(?:then|in (?:this|that) case|hence|thus|so|therefore|it follows|consequently"
        r"|this is because|indeed|to see (?:this|why))\b",
        "contrast": r"\b(?:but|however|otherwise|whereas|in general|more generally|general case)\b",
        "in general": r"(?:but )?(?:in general|more generally|(?:in|for) the general case"
        r"|(?:in|for|under) (?:the|an?|our) (?:new|different|extended|full) (?:model|setting|case))\b",
        "moves on": r"\b(?:now|next|general(?:ly)?|arbitrary|otherwise|however|instead|conversely|without)\b",
        "denial": r"(?:\bnot|n't|\bnever|no longer) (?:\w+ )?(?:assum|requir|suppos|claim|impl[yi]|mean\b"
        r"|follow|guarantee|conclude|say\b|write|have\b|true|the case|necessarily|always)"
        r"|need not|\bfalse that|common (?:mistake|error|misconception)|\btempt\w+|\bwrongly|\bincorrect"
        r"|\b(?:drop|relax)\w* the (?:assumption|condition|requirement)"
        r"|mistakenly|erroneous|\bis it (?:true|the case) that"
        r"|\b(?:student|friend|colleague|someone|somebody) (?:\w+ )?(?:claim|say|write|think|argue|believe)",
        "refuted": r"contradict\w+|\babsurd|\bimpossible|\b(?:is|are) (?:clearly )?(?:false|wrong|not true)"
        r"|does not hold|no solutions?",
        "then": r"\bthen\b|\b(?:show|prove|verify) that\b",
        "main clause": rf"\bif\b[^.]*{MARK}, (?=(?:the|we|it|its|this)\b)",
        "optimum": r"(?:min|max)imi[sz](?:ed (?:by|at|when|for)|er is)"
        r"|\b(?:minimum|maximum) (?:is )?(?:\w+ed )?at\b"
        r"|\bsett?(?:ing)?\b[^.]*\b(?:derivative|gradient)[^.]*\b(?:zero|0)\b",
        "to show": r"\b(?:show|prove|verify) that\b",
        "also": r"\b(?:also|in addition|additionally|moreover|further\w*)\b",
        "introduces": r"\b(?:let|consider|take|given|fix|suppose)\b",
        "for any": r"\b(?:for|given|take|consider) (?:any|all|every|each|an arbitrary|arbitrary|a general)\b",
        "anew": r"^\W*(?:now|next),? (?:let )?$",
        "renames": r"\b(?:now|here on|henceforth|redefin\w+)\b.*\b(?:stands? for|denotes?|means?)\b"
        r"|\b(?:is|are) (?:now )?(?:an? )?(?:general|arbitrary)\b",
        "described as": r" (?:be|is|denotes?|represents?|stands for) (?:the|an?|any|some|our) ",
        # A moment of something else than the variable's own law.
        "other moment": r"\b(?:sample|conditional|geometric|harmonic|asymptotic|inverse|empirical|estimated"
        r"|approximate|trimmed|running) $",
        "other law": r"\b(?:truncated|folded|censored|skew|half|inverse|mixtures?)\b",
        "in time": r" ?(?:the )?time\b",
        "in space": r" ?(?:the )?(?:position|space)\b",
        "time-dependent": r"\btime[- ](?:dependent|varying)\b",
        "space-dependent": r"\b(?:position|space)[- ]dependent\b|\bspatially varying\b",
        "depends": r"(?:depends?|depending|dependent) (?:\w+ly )?on\b"
        r"|\b(?:var(?:y|ies)|changes?) (?:with|over)\b"
        r"|(?:is|be|are|as) (?:an? |both )?(?:\w+ )?functions? of\b",
        "varies": r"(?:\bover|with respect to|w\.r\.t\.|as a function of|terms? (?:in|involving)) $",
        "derives": r"\b(?:hence|thus|therefore|so that|then|gives?|yields?|get|obtain\w*|becomes?|simplif\w+"
        r"|substitut\w+|plugging|expand\w+|rearrang\w+|follows|leads? to|arrive|rewrit\w+|equivalently"
        r"|differentiat\w+|multiply\w*|divid\w+|solving|finally|recall|putting|inserting|combining"
        r"|solve (?:this|it|that|these|them|the above))\b|\bso,?\s*$",
        # A reason that no formula states.
        "argues": r"\b(?:since|because|by (?:assumption|hypothesis|symmetry|construction|induction)|even|odd"
        r"|periodic|commut\w+|project\w+|stationar\w+|invarian\w+|neglect\w*|ignor\w+|drop\w*|absorb\w*"
        r"|approximat\w+|renam\w+|relabel\w*|loss of generality|up to|markov|symmetr\w+|vanish\w*"
        r"|rescal\w+|units)\b",
        # A term is left out on purpose.
        "omits": r"\bdrop(?:ped|ping)?\b|\b(?:ignor|neglect|omit|discard)\w*|\bterms? (?:is|are) constant"
        r"|\bterms? (?:\w+ )?(?:do|does)(?: not|n't) depend",
        # So is a factor.
        "rescales": r"\babsorb\w*|\b(?:new|another|renam\w+(?: the)?) constants?\b|from line to line"
        r"|\bup to (?:an? )?(?:\w+ )?(?:phase|sign|normali[sz]ation|scal\w+|factor)",
        "converts": r"\b(?:in|as an?) (?:per ?cent(?:age)?|thousands|millions|degrees)\b"
        r"|\bin (?:milli|centi|kilo)\w+|\brow[- ](?:reduc|operation)|\b(?:quotient|remainder) is\b"
        r"|\bclipp\w+|\bbroadcast|(?:entry|element)-?wise",
        "rounds": r"\bround(?:ing|ed|s)\b|\bround (?:up|down|off|to)\b|\b(?:roughly|nearest|truncat\w+)\b",
        # The reader is asked to find a fault, or is told that there is one.
        "challenge": r"\b(?:spot|find|where is|locate|identify) the (?:error(?! \w)|mistake|flaw)s?\b"
        r"|true or false|prove or disprove|\bwhich of (?:these|the following)\b"
        r"|\bwhat(?: is|'s| went) wrong\b|\bfallac\w+|\bmisprint\w*|\berror in th\w+ (?:following|proof)"
        r"|\b(?:bogus|false|fake|wrong|faulty|flawed) (?:proof|argument|way|derivation)",
        "cases": r"(?m:^)\W*(?:for|when|while)\b[^.]*:"
        r"|\b(?:otherwise|whereas|alternativ\w+|another|similarly|likewise|analogous\w*|second)\b",
        "the above": r"\babove\b|\b[LR]HS\b|\b(?:expression|this|equation)\b",
        "zero": r"(?:to|equals?|is|at) (?:zero|0)\b|vanish|stationary|first[- ]order condition",
        "solution": r"\b(?:solutions?|roots)\b|\bsolve[sd]\b|\banswer\b",
        "citation": r"\b(?:lemma|theorem|proposition|corollary|chapter|appendix)\b\W*\w*\d",
        "system": r"\b(?:system(?: of(?: \w+){1,3})?|simultaneous equations)\W*$",
        "density": r"\bdensit|\bp\.?[dm]\.?f\b|mass function",
        "prime transposes": r"prime\b.{0,30}transpos",
        "summary": r"\bsummary|\brecap|\bkey (?:results|formul|equations)|take-?aways?|cheat ?sheet",
        "set-up": r"notation|set-? ?up|setting|assumption|preliminar|definition|\bmodel\b|problem|convention"
        r"|background|introduction",
    },
    "Portuguese and Spanish": {
        "matrix": r"\bmatri(?:z|zes|ces)\b",
        "column": r"\bvec?tor(?:es)?\b",
        "scalar": r"\bescalar(?:es)?\b",
        "mean": r"\bm[eé]dia\b|\besperan[cçz]a\b",
        "variance": r"\bvariância\b|\bvarianza\b",
        "deviation": r"desvio[- ]padrão|desviación (?:típica|estándar)",
        "negation": r"\bnão\b",
        "copula": r"\b(?:é|são|sejam?|es|son|sean?|uma|una)\b",
        "conjunction": r"\b[ey]\b(?![.'-])",
        "where": r"(?:onde|em que|donde|com|con|aqu[ií])\b",
        "assumes": r"\b(?:sejam?|sean?|suponh\w+|supon(?:ga|ien)\w+|assum\w+|considere\w*|definimos)\b",
        "lasting": r"\b(?:sejam?|sean?|suponh\w+|supon(?:ga|ien)\w+)\b",
        "solve": r"\bresolva\b|\bresuelva\b",
        "hypothesis": rf"\b(?:se|si|quando|cuando) {MARK}|\bpor e[xj]emplo\b",
        "so": r"(?:então|entonces|logo|luego|portanto|por (?:lo )?tanto|assim|así)\b",
        "then": r"\bentão\b|\bentonces\b|\b(?:mostre|demuestre) que\b",
        "contrast": r"\b(?:mas|pero|e[mn] ge(?:ne)?ral|caso contr[aá]rio)\b",
        "introduces": r"\b(?:sejam?|sean?|considere)\b",
        "for any": r"\bpara (?:tod[oa]s?|[cq]ualqu\w+)\b",
        "derives": r"\b(?:logo|luego|portanto|assim|obte(?:ne)?mos|te(?:ne)?mos|substitu\w+|sustitu\w+)\b",
        "zero": r"\ba [cz]ero\b",
        "main clause": rf"\b(?:se|si)\b[^.]*{MARK}, (?=(?:o|a|el|la|temos|tenemos)\b)",
        "optimum": r"(?:m[ií]nimo|m[aá]ximo) (?:ocorre|é atingido|se alcanza) (?:em|en|quando|cuando)\b"
        r"|\bigualando\b[^.]*\b(?:derivada|gradiente)[^.]*\b[cz]ero\b",
    },
    "French": {
        "matrix": r"\bmatrices?\b",
        "column": r"\bvecteurs?\b",
        "scalar": r"\bscalaires?\b",
        "mean": r"\bmoyenne\b|\bespérance\b",
        "deviation": r"écart[- ]type",
        "negation": r"\bpas\b",
        "copula": r"\b(?:est|sont|soi(?:en)?t|une?)\b",
        "conjunction": r"\bet\b",
        "where": r"(?:où|avec|ici)\b",
        "assumes": r"\b(?:soi(?:en)?t|posons|on pose|notons|on note|défini\w+)\b",
        "lasting": r"\b(?:soi(?:en)?t|posons)\b",
        "solve": r"\brésoudre\b",
        "hypothesis": rf"\b(?:lorsque|quand) {MARK}|\bpar exemple\b",
        "so": r"(?:alors|donc|ainsi|d'où)\b",
        "then": r"\balors\b|\bmontrer que\b",
        "contrast": r"\b(?:mais|sinon|en général)\b",
        "introduces": r"\bsoi(?:en)?t\b",
        "for any": r"\bpour tou\w+",
        "derives": r"\b(?:donc|ainsi|d'où|obtient|obtenons)\b",
        "zero": r"s'annule|à zéro",
        "main clause": rf"\bsi\b[^.]*{MARK}, (?=(?:on|nous|le|la|il)\b)",
        "optimum": r"(?:min|max)imum est atteint (?:en|pour)\b|\bannul\w+ (?:la dérivée|le gradient)",
    },
    "German": {
        "matrix": r"\b\w*matri(?:x|zen)\b",
        "column": r"\bVektor(?:en)?\b",
        "scalar": r"\bSkalare?\b",
        "mean": r"Erwartungswert|Mittelwert",
        "variance": r"\bVarianz\b",
        "deviation": r"Standardabweichung",
        "copula": r"\b(?:ist|sind|sei|seien|eine?)\b",
        "conjunction": r"\bund\b",
        "negation": r"\bnicht\b",
        "where": r"wobei\b|mit\b",
        "assumes": r"\b(?:sei(?:en)?|definier\w+|angenommen|setzen? wir)\b",
        "lasting": r"\b(?:sei(?:en)?|angenommen)\b",
        "solve": r"\blösen? Sie\b",
        "hypothesis": r"\b(?:wenn|falls|zum Beispiel)\b",
        "so": r"(?:dann|also|somit|daher|damit)\b",
        "then": r"\bdann\b|\bzeigen Sie\b",
        "contrast": r"\b(?:aber|sonst|im Allgemeinen)\b",
        "introduces": r"\bsei(?:en)?\b",
        "for any": r"\bfür (?:alle|jede\w?|beliebige\w?)\b",
        "derives": r"\b(?:folgt|ergibt|erhalten|somit|daher)\b",
        "zero": r"Nullstelle|gleich null",
        "main clause": rf"\b(?:wenn|falls)\b[^.]*{MARK}(?: \w+)?, (?=(?:so|gilt|ist)\b)",
        "optimum": r"(?:Min|Max)imum liegt bei|Nullsetzen de[rs] (?:Ableitung|Gradient)",
    },
    "Russian": {
        "matrix": r"матриц\w+",
        "column": r"вектор\w*",
        "scalar": r"скаляр\w*",
        "mean": r"математическ\w+ ожидани\w+|матожидани\w+",
        "variance": r"дисперси\w+",
        "negation": r"\bне\b",
        "copula": r"[—–]|\bявля[ею]тся\b|\bэто\b",
        "conjunction": r"\bи\b",
        "where": r"(?:где|здесь)\b",
        "assumes": r"\b(?:пусть|положим|обозначим|предположим|определим|рассмотрим)\b",
        "lasting": r"\b(?:пусть|положим|предположим)\b",
        "solve": r"\bреши(?:те|ть)\b",
        "hypothesis": r"\b(?:если|когда|например)\b",
        "so": r"(?:тогда|то|значит|следовательно|поэтому|отсюда)\b",
        "then": r"\bтогда\b|\bдокажите\b",
        "contrast": r"\b(?:но|иначе|однако|в общем случае)\b",
        "introduces": r"\bпусть\b",
        "for any": r"\bдля (?:любо\w+|любых|всех|произвольн\w+)",
        "derives": r"\b(?:получ\w+|следовательно|отсюда|подстав\w+)\b",
        "zero": r"\bнулю\b",
        "main clause": rf"\bесли\b[^.]*{MARK}, (?=то\b)",
        "optimum": r"(?:мин|макс)имум достигается|приравн\w+[^.]*(?:производн|градиент)",
    },
    "Korean": {
        "matrix": "행렬",
        "column": "벡터",
        "scalar": "스칼라",
        "mean": "평균|기댓값",
        "variance": "(?<!공)분산",
        "copula": "[은는이가](?= )",
        "conjunction": "[와과](?= )|및",
        "where": "여기서|이때|단,",
        "assumes": "하자|정의|가정",
        "lasting": "하자|가정",
        "hypothesis": "만약|예를 들",
        "so": "그러면|따라서|그러므로",
        "then": "그러면",
        "contrast": "그러나|하지만|일반적으로",
        "for any": "임의의|모든",
        "derives": "따라서|그러므로|대입|정리하면",
        "the above": "위 ?식",
    },
    "Chinese": {
        "matrix": "矩阵|矩陣",
        "row": "行向量",
        "column": "(?<!行)向量",
        "scalar": "标量|实数",
        "mean": "均值|期望",
        "zero mean": "零均值|均值为 ?[0零]",
        "variance": "方差",
        "deviation": "标准差",
        "rows": "每一?行",
        "columns": "每一?列",
        "negation": "不|非$",
        "copula": "是|为|表示|均|都|相互",
        "preposition": "对于|关于",
        "conjunction": "和|与|及|、",
        "where": "其中|这里|式中",
        "assumes": "令|设|定义|记",
        "lasting": "令|设",
        "hypothesis": "如果|若|当.{1,20}时|例如",
        "so": "则|那么|所以|因此|于是",
        "then": "则|那么",
        "contrast": "但是?|否则|一般",
        "for any": "对于?任[意何一]",
        "derives": "可得|得到|所以|因此|于是|代入|化简|展开",
        "zero": "为 ?[0零]|等于 ?[0零]",
        "optimum": "令.{0,12}(?:导数?|梯度).{0,4}[0零]",
        "citation": "引理|定理",
        "cases": "否则|同理|当.*时",
        "the above": "[上原]式",
    },
    "Japanese": {
        "matrix": "行列",
        "column": "ベクトル",
        "scalar": "スカラ",
        "copula": "は",
        "where": "ここで|ただし",
        "assumes": "とお[くきい]|定義",
        "hypothesis": "ならば|の場合|例えば",
        "derives": "よって|したがって|代入",
        "the above": "[上与]式",
    },
}


@cache
def words(meaning: str) -> re.Pattern[str]:
    """The ways to say one thing, in all languages."""
    return re.compile("|".join(table[meaning] for table in LANGUAGES.values() if meaning in table), re.I)
