"""Bounds on reading, far above what real notes need."""

FILE_BYTES = 5_000_000
# A notebook is mostly outputs, which are not read.
NOTEBOOK_BYTES = 100_000_000
FORMULA_CHARACTERS = 100_000
# Tokens that the macros of one formula may produce.
EXPANDED_TOKENS = 100_000
# Characters that the macros in the prose of one document may produce.
EXPANDED_PROSE = 2_000_000
# Includes within includes, directives within directives, text macros within text macros.
NESTING = 16
INCLUDES = 1_000
# The text of all the files of a project, and what their macros produce.
PROJECT_CHARACTERS = 30_000_000
# Theorems, examples and list items within each other.
SCOPES = 32
# What one process keeps, so that a project is read once for all its chapters.
PROJECTS_REMEMBERED = 256
PIECES_REMEMBERED = 5_000
FOLDERS_ABOVE = 3
WARNINGS_OF_A_KIND = 20
