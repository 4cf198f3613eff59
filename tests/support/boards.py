"""A board in one line, in its canonical form."""

LAND = (
    "ore10 wool2 lumber9 / grain12 brick6 wool4 brick10 / grain9 lumber11 desert lumber3 ore8 / "
    "lumber8 ore3 grain4 wool5 / brick5 grain6 wool11"
)
HARBOURS = "any grain ore lumber any brick wool any any"
LINE = f"{LAND} / harbours {HARBOURS}"
