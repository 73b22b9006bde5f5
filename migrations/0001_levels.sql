-- A level is its last whole checkpoint, the checkpoints after that, and then the journal after those.
-- Times are milliseconds since 1970, UTC.

CREATE TABLE levels (
    id      INTEGER PRIMARY KEY,
    name    TEXT    NOT NULL UNIQUE,
    horizon INTEGER NOT NULL DEFAULT 0 -- the checkpoint after which the journal is whole
) STRICT;

-- Every edit since the horizon, in the one order in which it was applied.
CREATE TABLE journal (
    level       INTEGER NOT NULL REFERENCES levels ON DELETE CASCADE,
    sequence    INTEGER NOT NULL, -- from 1, without gaps
    action      INTEGER NOT NULL, -- that it is a part of
    client      BLOB    NOT NULL, -- the replica's identity; zeros for a command over HTTP
    batch       INTEGER NOT NULL, -- the replica's own number for the edit
    from_artist INTEGER NOT NULL, -- it was applied with an artist's rights, and must be replayed so
    edit        BLOB    NOT NULL, -- its steps
    touched     BLOB    NOT NULL, -- its marks; for an undo or redo, those of its target
    UNIQUE (level, sequence)
) STRICT;

-- What history lists and undo takes back: a whole stroke, or any other edit. They outlast the journal.
CREATE TABLE actions (
    level     INTEGER NOT NULL REFERENCES levels ON DELETE CASCADE,
    sequence  INTEGER NOT NULL, -- of its first edit
    last      INTEGER NOT NULL, -- of its last
    time_ms   INTEGER NOT NULL,
    author    TEXT    NOT NULL,
    what      TEXT    NOT NULL, -- "paint CHANNEL", "write CHANNEL" or the name of a command
    subject   TEXT    NOT NULL, -- the name of a surface, volume or the like; may be empty
    x0 REAL, z0 REAL, x1 REAL, z1 REAL, -- around what it changed, if that has a place
    stroke    INTEGER,          -- its id, while it is open
    undoable  INTEGER NOT NULL,
    undone_at INTEGER,          -- the sequence of the undo, while it is undone
    target    INTEGER,          -- the action that this undoes or redoes
    PRIMARY KEY (level, sequence)
) STRICT, WITHOUT ROWID;

CREATE UNIQUE INDEX open_strokes ON actions (level, stroke) WHERE stroke IS NOT NULL;
CREATE INDEX own_actions ON actions (level, author, sequence) WHERE undoable;
CREATE INDEX undone_actions ON actions (level, author, undone_at) WHERE undone_at IS NOT NULL;

-- The runs of each replica's batches that have been applied, so that one sent again is not applied twice.
CREATE TABLE batches (
    level   INTEGER NOT NULL REFERENCES levels ON DELETE CASCADE,
    client  BLOB    NOT NULL,
    first   INTEGER NOT NULL,
    last    INTEGER NOT NULL,
    time_ms INTEGER NOT NULL,
    PRIMARY KEY (level, client, last)
) STRICT, WITHOUT ROWID;

-- The level as of `sequence`, as an edit that names tiles: from nothing if `whole`, and otherwise from the
-- checkpoint before.
CREATE TABLE checkpoints (
    level    INTEGER NOT NULL REFERENCES levels ON DELETE CASCADE,
    sequence INTEGER NOT NULL,
    whole    INTEGER NOT NULL,
    edit     BLOB    NOT NULL,
    UNIQUE (level, sequence)
) STRICT;

CREATE TABLE snapshots (
    level    INTEGER NOT NULL REFERENCES levels ON DELETE CASCADE,
    name     TEXT    NOT NULL,
    sequence INTEGER NOT NULL,
    time_ms  INTEGER NOT NULL,
    author   TEXT    NOT NULL,
    edit     BLOB    NOT NULL, -- that builds it from nothing
    UNIQUE (level, name)
) STRICT;

CREATE TABLE locks (
    level    INTEGER NOT NULL REFERENCES levels ON DELETE CASCADE,
    id       INTEGER NOT NULL,
    author   TEXT    NOT NULL,
    x0 REAL NOT NULL, z0 REAL NOT NULL, x1 REAL NOT NULL, z1 REAL NOT NULL,
    until_ms INTEGER NOT NULL,
    PRIMARY KEY (level, id)
) STRICT, WITHOUT ROWID;

-- Every tile that a checkpoint, a snapshot or an edit names.
CREATE TABLE tiles (
    level    INTEGER NOT NULL REFERENCES levels ON DELETE CASCADE,
    hash     BLOB    NOT NULL, -- XXH3-128 of the samples, little-endian
    spare_ms INTEGER NOT NULL, -- it may be collected from then on; this rises each time that it is added
    frame    BLOB    NOT NULL, -- the samples, in one zstd frame
    UNIQUE (level, hash)
) STRICT;
