-- One row. `players` counts those at the start. `planned_games` is what the last command that added games set out to
-- play, or null if that was in format 1. `rules` and `settings` are JSON objects, and `kind` decides the latter's fields.
-- A tournament from a position has that view as `start` in its `settings`, and one that left files out has `left_out`.
CREATE TABLE run (
    kind TEXT NOT NULL,
    seed TEXT NOT NULL,
    players INTEGER NOT NULL,
    planned_games INTEGER,
    rules TEXT NOT NULL,
    settings TEXT NOT NULL,
    version TEXT NOT NULL,
    judgement INTEGER NOT NULL,
    checksum INTEGER NOT NULL
);

-- A bot has a `hash` and a `text`, and a Python player has a `fingerprint`. `mcts` with a file as its formula has all three.
-- `settings` is a JSON object.
CREATE TABLE players (
    player INTEGER PRIMARY KEY,
    label TEXT NOT NULL,
    name TEXT NOT NULL,
    hash TEXT,
    fingerprint TEXT,
    text TEXT,
    settings TEXT NOT NULL,
    checksum INTEGER NOT NULL
);

-- The checksum covers the rotation's games, seats and forfeits too.
CREATE TABLE rotations (
    rotation INTEGER PRIMARY KEY,
    seed TEXT NOT NULL,
    first_game INTEGER NOT NULL,
    last_game INTEGER NOT NULL,
    checksum INTEGER NOT NULL
);

-- `winner` is a seat, or null if the game ended unfinished.
CREATE TABLE games (
    game INTEGER PRIMARY KEY,
    rotation INTEGER NOT NULL REFERENCES rotations,
    winner INTEGER,
    turns INTEGER NOT NULL,
    answers BLOB NOT NULL
);

CREATE TABLE seats (
    game INTEGER NOT NULL REFERENCES games,
    seat INTEGER NOT NULL,
    player INTEGER NOT NULL REFERENCES players,
    points INTEGER NOT NULL,
    settlements INTEGER NOT NULL,
    cities INTEGER NOT NULL,
    roads INTEGER NOT NULL,
    cards_bought INTEGER NOT NULL,
    bank_trades INTEGER NOT NULL,
    offers INTEGER NOT NULL,
    player_trades INTEGER NOT NULL,
    discarded INTEGER NOT NULL,
    decisions INTEGER NOT NULL,
    steps INTEGER NOT NULL,
    out_of_steps INTEGER NOT NULL,
    PRIMARY KEY (game, seat)
) WITHOUT ROWID;

-- From `ply` on, house played this seat for an outside program. The program loses the game.
CREATE TABLE forfeits (
    game INTEGER NOT NULL REFERENCES games,
    seat INTEGER NOT NULL,
    ply INTEGER NOT NULL,
    cause TEXT NOT NULL,
    detail TEXT NOT NULL,
    PRIMARY KEY (game, seat)
) WITHOUT ROWID;

-- A tuning's search, whose games are not kept. `results` is a JSON list: the lead of each pair's first
-- candidate, or the parameters after a round of the fit.
CREATE TABLE generations (
    generation INTEGER PRIMARY KEY,
    seconds REAL NOT NULL,
    games INTEGER NOT NULL,
    results TEXT NOT NULL,
    pool_games INTEGER NOT NULL,
    over_par REAL NOT NULL,
    checksum INTEGER NOT NULL
);

-- A league's players. A bot has a row for each `version` of its `name`. `status` is active, retired or person.
CREATE TABLE members (
    player INTEGER PRIMARY KEY REFERENCES players,
    name TEXT NOT NULL,
    version INTEGER,
    status TEXT NOT NULL,
    checksum INTEGER NOT NULL
);

-- All that a league's ratings count: a row for each `rotation`, and for each game that was `posted` with an `id`.
-- `players` and `wins` are JSON lists, with an entry for each seat.
CREATE TABLE scores (
    score INTEGER PRIMARY KEY,
    judgement INTEGER NOT NULL,
    rotation INTEGER REFERENCES rotations,
    players TEXT NOT NULL,
    wins TEXT NOT NULL,
    id TEXT UNIQUE,
    posted TEXT,
    checksum INTEGER NOT NULL
);
