"""Properties of matrices, and of families of vectors."""

from checker.properties import structures
from checker.properties.entry import Handled, Property, Subject
from checker.properties.structures import Law, Structure

PROPERTIES = (
    Property(
        "skew-symmetric",
        Subject.MATRIX,
        (
            r"\b(?:skew|anti)[- ]?symmetric\b",
            r"\bantis+im[ée]trica|\bantisym[ée]trique|\b(?:schief|anti)symmetrisch",
            r"(?:косо|анти)симметри\w+|반대칭|反对称|反對稱|反対称|歪対称",
        ),
        Structure(lambda draw: draw.matrix - draw.matrix.transpose(), frozenset({Law.SKEW}), has_zero=True),
        implies=("square",),
        excludes=("symmetric", "definite", "semidefinite", "diagonal"),
    ),
    Property(
        "symmetric",
        Subject.MATRIX,
        (
            r"\bsymmetric\b(?! (?:about|around))",
            r"\bsim[ée]tricas?\b|\bsym[ée]triques?\b|\bsymmetrisch\w*",
            r"\bсимметри[чн]\w+|대칭|对称|對稱|対称",
        ),
        Structure(
            lambda draw: draw.matrix + draw.matrix.transpose(), frozenset({Law.SYMMETRIC}), has_zero=True
        ),
        excludes=("skew-symmetric",),
    ),
    # Of a complex matrix, `symmetric` and `orthonormal` are about its conjugate transpose.
    Property(
        "Hermitian",
        Subject.MATRIX,
        (r"(?<!skew[- ])(?<!anti[- ])\bhermitian\b(?! (?:conjugate|transpose|adjoint))", r"эрмитов\w*|厄米"),
        Handled.TYPING,
        implies=("symmetric",),
    ),
    Property(
        "unitary",
        Subject.MATRIX,
        (r"\bunitary\b(?! (?:vectors?|length|norm))", r"\bunitäre?\b|унитарн\w+|酉矩?阵|幺正|ユニタリ"),
        Handled.TYPING,
        implies=("orthonormal", "square"),
    ),
    Property(
        "semidefinite",
        Subject.MATRIX,
        (
            r"positive[- ]semi[- ]?definite|non-?negative[- ]definite|\bs?p\.?s\.?d\b",
            r"semi-?definida positiva|positiva semi-?definida|semi-?d[ée]finie positive|positiv semidefinit",
            r"положительно полуопредел\w+|неотрицательно определ\w+|양의 준정부호|半正定",
        ),
        Structure(
            structures.gram,
            frozenset({Law.SYMMETRIC}),
            lambda value, kept: value * value * kept,
            has_zero=True,
        ),
        described="symmetric and positive semidefinite",
        implies=("symmetric",),
        excludes=("definite", "skew-symmetric"),
    ),
    Property(
        "definite",
        Subject.MATRIX,
        (
            r"positive[- ]definite|\bs?p\.?d\b(?!\.?f)|(?:covariance|precision) matri\w+",
            r"\bdefinida positiva|positiva definida|\bd[ée]finie positive|positiv definit",
            r"matri\w+ de covari[aâ]n\w+|Kovarianzmatri\w+",
            r"положительно определ\w+|ковариационн\w+ матриц\w+|양의 정부호|공분산 행렬|正定|协方差矩阵",
        ),
        Structure(
            structures.definite,
            frozenset({Law.SYMMETRIC, Law.POSITIVE_DETERMINANT}),
            lambda value, kept: abs(value),
        ),
        described="symmetric and positive definite",
        excludes=("semidefinite", "skew-symmetric"),
    ),
    Property(
        "diagonal",
        Subject.MATRIX,
        (
            r"\bdiagonal (?:\S+ )?matri\w+|(?<=is )diagonal|(?<=are )diagonal",
            r"matri\w+ diagona\w+|Diagonalmatri\w+|диагональн\w+ матриц\w+|대각 ?행렬|对角(?:矩)?阵|対角行列",
        ),
        Structure(structures.diagonal, frozenset({Law.SYMMETRIC, Law.DIAGONAL}), has_zero=True),
    ),
    Property(
        "idempotent",
        Subject.MATRIX,
        (r"\bidempotente?s?\b|идемпотентн\w+|멱등|幂等|冪等",),
        Structure(structures.projection, frozenset({Law.IDEMPOTENT}), lambda value, kept: type(value)(kept)),
        implies=("square",),
    ),
    # A plain "projection matrix" is often just a linear map to fewer dimensions.
    Property(
        "orthogonal projection",
        Subject.MATRIX,
        (r"\borthogonal project(?:ion(?: matri\w+)?|or)\b|正交投影矩阵",),
        Handled.TYPING,
        implies=("symmetric", "idempotent", "square"),
    ),
    Property(
        "square",
        Subject.MATRIX,
        (
            r"square matri\w+|(?<=is )square\b",
            r"matri\w+ (?:[cq]uadrada|carrée)s?|quadratische Matri\w+",
            r"квадратн\w+ матриц\w+|정방 ?행렬|方阵|正方行列",
        ),
        Handled.TYPING,
        is_domain=True,
    ),
    Property(
        "invertible",
        Subject.MATRIX,
        (
            r"\binvertible\b|non-?singular|\binvers[ií][bv]\w+|invertierbar",
            r"обратим\w+|невырожденн\w+|가역|可逆|非奇异",
        ),
        Handled.TYPING,
        implies=("square",),
    ),
    Property(
        "singular",
        Subject.MATRIX,
        (r"(?<=is )singular\b(?! value| vector)|(?<!non-)\bsingular matri\w+|(?<!非)奇异矩阵",),
        Structure(structures.singular, frozenset(), has_zero=True),
        implies=("square",),
        excludes=("invertible", "definite"),
    ),
    Property("full rank", Subject.MATRIX, (r"\bfull[- ]rank\b|满秩",), Handled.TYPING),
    Property(
        "full column rank",
        Subject.MATRIX,
        (r"\bfull[- ]column[- ]rank\b|linearly independent columns|列满秩",),
        Handled.TYPING,
    ),
    Property(
        "full row rank",
        Subject.MATRIX,
        (r"\bfull[- ]row[- ]rank\b|linearly independent rows|行满秩",),
        Handled.TYPING,
    ),
    Property("commuting", Subject.GROUP, (r"\bcommut(?:e|ing)\b|可交换",), Handled.TYPING),
    Property(
        "orthonormal",
        Subject.FAMILY,
        (
            r"\borthonormal\b|orthogonal (?!proj)(?:\S+ )?matri\w+|rotation matri\w+",
            r"\bortonorma\w+|\borthonorm[ée]\w*|ортонормированн\w+|정규 ?직교",
            r"正交(?:矩)?阵|标准正交|单位正交|直交行列|正規直交",
        ),
        Structure(
            lambda draw: structures.orthonormalised(draw.matrix),
            frozenset({Law.UNIT_LENGTH, Law.ORTHONORMAL}),
            lambda value, kept: type(value)(1 if kept else -1),
            square=False,
            of_vectors=True,
        ),
    ),
    Property(
        "orthogonal",
        Subject.FAMILY,
        (r"\borth?ogona(?:l|le|les|is|ux)\b(?! to| proj)|ортогональн\w+|직교|正交",),
        Structure(lambda draw: draw.matrix, frozenset(), square=False, of_vectors=True, of_matrices=False),
    ),
    Property(
        "unit",
        Subject.FAMILY,
        (
            r"unit(?:ary)? (?:vectors?|length|norm)",
            r"vec?t(?:or|eur)\w* unit[aá]i?r\w+|Einheitsvektor\w*|единичн\w+ вектор\w*|단위 ?벡터|单位向量",
        ),
        Structure(
            lambda draw: structures.orthonormalised(draw.matrix),
            frozenset({Law.UNIT_LENGTH}),
            square=False,
            of_vectors=True,
            of_matrices=False,
        ),
        described="of length 1",
    ),
    Property(
        "normalised",
        Subject.FAMILY,
        (r"(?:sums?|adds?)(?: up)? to (?:one|1|unity)|one-hot|probability vector|simplex|和为 ?[1一]|独热",),
        Handled.TYPING,
        is_domain=True,
    ),
    Property(
        "eigenvector",
        Subject.ANY,
        (
            r"\beigenve[ck]tor\w*|\bautovec?tor\w*|vecteurs? propres?",
            r"собственн\w+ вектор\w*|고유 ?벡터|特征向量",
        ),
        Handled.TYPING,
    ),
    Property(
        "eigenvalue",
        Subject.ANY,
        (
            r"\beigen(?:value|wert)\w*|\bautovalor\w*|valeurs? propres?",
            r"собственн\w+ значени\w+|고[유윳] ?값|特征值",
        ),
        Handled.TYPING,
    ),
)
