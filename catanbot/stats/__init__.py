"""Works out win rates, ratings and verdicts from rotations. Nothing here plays, stores or prints."""
