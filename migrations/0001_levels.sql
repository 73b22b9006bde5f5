-- A level is its last whole checkpoint, the checkpoints after that, and then the journal after those.

CREATE TABLE levels (
    id   INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE
) STRICT;

-- Every edit, in the one order in which it was applied.
CREATE TABLE journal (
    level       INTEGER NOT NULL REFERENCES levels ON DELETE CASCADE,
    sequence    INTEGER NOT NULL, -- from 1, without gaps
    time_ms     INTEGER NOT NULL, -- since 1970, UTC
    author      TEXT    NOT NULL,
    client      BLOB    NOT NULL, -- the replica's identity; zeros for a command
    batch       INTEGER NOT NULL, -- the replica's own number for the edit
    from_artist INTEGER NOT NULL, -- it was applied with an artist's rights, and must be replayed so
    edit        BLOB    NOT NULL, -- its steps
    touched     BLOB    NOT NULL, -- the tiles that it wrote or covered
    UNIQUE (level, sequence)
) STRICT;

-- The level as of `sequence`, as an edit that names tiles: from nothing if `whole`, and otherwise from the
-- checkpoint before.
CREATE TABLE checkpoints (
    level    INTEGER NOT NULL REFERENCES levels ON DELETE CASCADE,
    sequence INTEGER NOT NULL,
    whole    INTEGER NOT NULL,
    edit     BLOB    NOT NULL,
    UNIQUE (level, sequence)
) STRICT;

-- Every tile that a checkpoint or an edit names.
CREATE TABLE tiles (
    level INTEGER NOT NULL REFERENCES levels ON DELETE CASCADE,
    hash  BLOB    NOT NULL, -- XXH3-128 of the samples, little-endian
    frame BLOB    NOT NULL, -- the samples, in one zstd frame
    UNIQUE (level, hash)
) STRICT;
