"""How much Tracer takes on. Past a limit it refuses at once instead of running for hours."""

FILE_BYTES = 500_000_000
ROWS = 1_000_000
# As many as a sheet has. Only some of them need be features.
COLUMNS = 16_384
FEATURES = 2_000
CELLS = 20_000_000
# Braces within braces, in a cell of a LaTeX table.
TABULAR_BRACES = 20
CATEGORIES = 1_000
CLASSES = 100
# Every two-way grouping is scored, and 12 categories have 2,047 of them.
SUBSET_CATEGORIES = 12
TREES = 10_000
# Each tree keeps a few figures for every row.
ROWS_TIMES_TREES = 50_000_000
DEPTH = 200
DIGITS = 12
# A truth table doubles with each variable. The depth counts brackets and nots.
FORMULA_VARIABLES = 10
FORMULA_CHARACTERS = 1_000
FORMULA_DEPTH = 30
COUNTED_SPLITS = 100
CHANCE_CASES = 100
CHANCE_ROWS = 1_000_000_000
MEMBERS = 10_000
# Members with errors of their own take time by the square of their number.
UNLIKE_MEMBERS = 100
STACKED_MEMBERS = 20
# Trees and rules that are written as text.
TREE_CHARACTERS = 2_000_000
WRITTEN_DEPTH = 100
RULE_CHARACTERS = 10_000
RULE_DEPTH = 20
LEARNERS = 2_000
EXACT_CELLS = 20_000
# Denominators multiply from round to round.
EXACT_FRACTION_DIGITS = 1_000
# A saved trace lists every candidate split up to this many, and beyond it winners and ties.
SAVED_CANDIDATES = 5_000
LARGEST_NUMBER = 1e100
# Impurities square the targets, and must stay well within the range of floats.
SMALLEST_TARGET = 1e-60
LARGEST_TARGET = 1e60
