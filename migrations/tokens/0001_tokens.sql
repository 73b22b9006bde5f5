-- A revoked token stays, so that it is refused even by a daemon that has no others and needs no login.
CREATE TABLE tokens (
    hash    BLOB    PRIMARY KEY, -- BLAKE2b-256 of its text, which is kept nowhere
    name    TEXT    NOT NULL,
    role    TEXT    NOT NULL,
    levels  TEXT    NOT NULL,    -- their names with "/" between; empty for all
    time    INTEGER NOT NULL DEFAULT (unixepoch()),
    revoked INTEGER NOT NULL DEFAULT 0
) STRICT, WITHOUT ROWID;

CREATE UNIQUE INDEX tokens_by_name ON tokens (name) WHERE NOT revoked;

-- One row, through which "swardd token" and a running daemon hear of each other.
CREATE TABLE notice (
    revision INTEGER NOT NULL, -- rises with each change to the tokens
    enforced INTEGER NOT NULL, -- the revision that a daemon last took up
    url      TEXT    NOT NULL  -- where that daemon is reached
) STRICT;

INSERT INTO notice VALUES (0, 0, '');

CREATE TRIGGER token_added AFTER INSERT ON tokens BEGIN UPDATE notice SET revision = revision + 1; END;
CREATE TRIGGER token_revoked AFTER UPDATE ON tokens BEGIN UPDATE notice SET revision = revision + 1; END;
