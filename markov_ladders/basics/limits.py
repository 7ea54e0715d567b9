"""Every stated limit. docs/limits.md gives the reasons, and a test keeps the two in step."""

FILE_BYTES = 32 * 2**20
PARSED_WHOLE_BYTES = 2**20  # Python source and the like, whose parser takes 500 times the text
LINE_CHARACTERS = 64 * 2**20
NESTING = 20
NAME_CHARACTERS = 500

SQUARES = 10_000_000
JUMPS = 1_000_000
FACES = 10_000
DICE = 100
WEIGHT_DIGITS = 100
STREAK = 100
PLAYERS = 8
DIGITS = 10_000
TURNS = 10**400

MOVES = 70_000_000  # states times throws
JOINT_STATES = 400_000
MATRIX_ENTRIES = 20_000_000
TABLE_ROWS = 200_000
PICTURE_SQUARES = 2_500
PAGE_SQUARES = 1_000
GAMES = 10**9

# Work is estimated from the size of a question, in seconds of one modern core. It is never timed.
EASY_SECONDS = 1.0  # fractions are the default up to here
PATIENT_SECONDS = 30.0  # figures and digits that nobody asked for are left out past here
MOST_SECONDS = 900.0
MOST_BYTES = 6 * 2**30
