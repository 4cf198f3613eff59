"""What each form costs in steps. The bound and the generated counter both read these."""

ATOM = 1  # a number, or a variable, let or board name
OPERATOR = 1  # also unary minus, `if`, `and` and the other primitives
CALL = 1  # of a bot or library function, beside its arguments and body
BUILT_IN_VALUE = 1  # reading the position has paid for the rest
WALK = 1
VISIT = 1  # each item of each list, beside its `where`
PASS = 1  # each item that passes the last list, beside the body

MAX_STEPS = 60_000
