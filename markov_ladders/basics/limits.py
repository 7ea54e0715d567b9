"""Every stated limit. docs/limits.md gives the reasons, and a test keeps the two in step."""

FILE_BYTES = 32 * 2**20
WORKBOOK_BYTES = 128 * 2**20  # unpacked
SOURCE_CODE_BYTES = 2**20  # tokens take hundreds of times the memory of their text
ENTRIES = 4_000_000  # lines and commas, or cells, in a file that is read whole
BRACKETS = 1_100_000  # opening ones, which leaves room for a pair for each jump
KEYS = 2_100_000  # in a board file, counted by their colons, with the dashes of YAML's lists
TOML_KEYS = 1_100_000  # a table or a dotted key takes the room of four
OTHER_KEYS = 50_000  # in a configuration or a program, outside its tables of jumps
TABLES = 200  # of jumps, in one file
NESTING = 20
CODE_NESTING = 80  # brackets in source code
ALIASED = 100_000  # values that YAML aliases stand for, in all
NAME_CHARACTERS = 500

SQUARES = 10_000_000
JUMPS = 1_000_000
FACES = 10_000
DICE = 100
WEIGHT_DIGITS = 100
CHANCE_DIGITS = 10_000  # in the common denominator of one row of any chain
STREAK = 100
SHIELDS = 100
MISSED_TURNS = 100
CARD_OUTCOMES = 1_000_000  # on all the special squares, with a range counted square by square
DICE_TO_CHOOSE = 20
PLAYERS = 8
DIGITS = 10_000
TURNS = 10**400

MOVES = 70_000_000  # states times throws
STATES = 1_000_000  # in a matrix that is read, or a chain that is explored
JOINT_STATES = 400_000
MATRIX_ENTRIES = 20_000_000
TABLE_ROWS = 200_000
HEAD_START_STATES = 2_500
COMPARED = 1_000
PICTURE_SQUARES = 2_500
PAGE_SQUARES = 1_000
REQUEST_BYTES = 2**20  # from the editor's page to its server
LISTED_LENGTHS = 2**21  # the longest game that `verify` and the pictures can list
DESIGN_SQUARES = 1_000
DESIGN_STATES = 2_500  # of one piece, which the search holds in dense matrices
DESIGN_JUMPS = 200  # of each kind, to add
DESIGN_LENGTH = 1_000_000  # a target
DESIGN_EFFORT = 1_000
GAMES = 10**9
RUNS = 1_000  # rows in a table of summaries
COUNT = 10**15  # a length or a count in a file of results

# Work is estimated from the size of a question, in seconds of one modern core. It is never timed.
EASY_SECONDS = 1.0  # fractions are the default up to here
PATIENT_SECONDS = 30.0  # figures and digits that nobody asked for are left out past here
MOST_SECONDS = 900.0
MOST_BYTES = 6 * 2**30
