"""What each construct costs in steps. The static bound and the generated step counter both use these prices."""

ATOM = 1  # a number, or a variable, let or board name
OPERATOR = 1  # also unary minus, `if`, `and` and the other primitives
CALL = 1  # of a bot or library function, plus its arguments and body
BUILT_IN_VALUE = 1  # the search's fixed charge for each position covers the real work
WALK = 1
VISIT = 1  # each item of each list, plus its `where`
PASS = 1  # each item that passes the last list, plus the body

MAX_STEPS = 60_000
