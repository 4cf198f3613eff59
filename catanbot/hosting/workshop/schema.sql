CREATE TABLE owner (
    key TEXT NOT NULL  -- whoever presents it is the workshop's owner
);

CREATE TABLE bots (
    name TEXT PRIMARY KEY,
    listed INTEGER NOT NULL  -- 0 once the owner has hidden it; its versions stay
);

CREATE TABLE versions (
    name TEXT NOT NULL REFERENCES bots,
    number INTEGER NOT NULL,  -- from 1
    text TEXT NOT NULL,  -- as it was written, even if the compiler refuses it
    depth INTEGER NOT NULL,
    think_longer INTEGER NOT NULL,
    saved_at REAL NOT NULL,  -- Unix time
    PRIMARY KEY (name, number)
);

CREATE TABLE jobs (
    number INTEGER PRIMARY KEY,
    job TEXT NOT NULL  -- JSON: a match, tuning, test of terms or review, with what it measured and its result
);
