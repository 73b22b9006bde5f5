-- A bake is files, a file is a list of pieces, and a piece lies in a pack file beside this database.

CREATE TABLE pieces (
    hash  BLOB    PRIMARY KEY, -- XXH3-128 of its bytes, little-endian
    pack  INTEGER NOT NULL,
    start INTEGER NOT NULL,
    size  INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE bakes (
    number   INTEGER PRIMARY KEY AUTOINCREMENT,
    level    INTEGER NOT NULL, -- its id in the artists' database
    id       BLOB    NOT NULL,
    turn     INTEGER NOT NULL, -- rises each time that a bake is made, or made again
    sequence INTEGER NOT NULL, -- the level's last edit then
    time_ms  INTEGER NOT NULL, -- since 1970, UTC
    author   TEXT    NOT NULL,
    blades   INTEGER NOT NULL,
    bytes    INTEGER NOT NULL, -- of all its files
    followed INTEGER NOT NULL, -- nobody asked for it
    pinned   INTEGER NOT NULL,
    damaged  INTEGER NOT NULL, -- a piece of it was found to be missing or wrong
    UNIQUE (level, id)
) STRICT;

CREATE INDEX bakes_by_turn ON bakes (level, turn);

CREATE TABLE files (
    bake   INTEGER NOT NULL REFERENCES bakes ON DELETE CASCADE,
    name   TEXT    NOT NULL, -- one that starts with a dot is the daemon's own
    recipe BLOB    NOT NULL, -- see server/bakes/recipe.h
    PRIMARY KEY (bake, name)
) STRICT, WITHOUT ROWID;

CREATE TABLE tags (
    level INTEGER NOT NULL,
    name  TEXT    NOT NULL,
    bake  INTEGER NOT NULL REFERENCES bakes ON DELETE CASCADE,
    PRIMARY KEY (level, name)
) STRICT, WITHOUT ROWID;

CREATE INDEX tags_by_bake ON tags (bake);

CREATE VIEW bake_facts AS
SELECT number, level, id, sequence, time_ms, author, blades, bytes, followed, pinned, damaged,
       EXISTS (SELECT 1 FROM tags WHERE bake = number) AS tagged,
       turn = (SELECT max(turn) FROM bakes AS others WHERE others.level = bakes.level) AS latest,
       turn
FROM bakes;
