CREATE TABLE games (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    status TEXT NOT NULL CHECK (status IN ('live', 'finished', 'abandoned')),
    setup TEXT NOT NULL,  -- JSON: seats, digests of tokens and invitations, seed and rules
    client TEXT,  -- the address that opened it, until it ends
    seconds_live REAL NOT NULL DEFAULT 0,  -- while a server was running
    ended_at REAL  -- Unix time
);

CREATE INDEX games_by_status ON games (status);
CREATE INDEX games_by_end ON games (ended_at);

CREATE TABLE moves (
    game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
    ply INTEGER NOT NULL,
    move TEXT NOT NULL,  -- JSON, as in a record
    PRIMARY KEY (game, ply)
) WITHOUT ROWID;

CREATE TABLE forfeits (
    game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
    seat INTEGER NOT NULL,
    ply INTEGER NOT NULL,
    cause TEXT NOT NULL,
    detail TEXT NOT NULL,
    PRIMARY KEY (game, seat)
) WITHOUT ROWID;
