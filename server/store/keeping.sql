-- Each query follows a line with its name.

-- add-snapshot
INSERT INTO snapshots (level, name, sequence, time_ms, author, edit) VALUES (?, ?, ?, ?, ?, ?)
ON CONFLICT DO NOTHING RETURNING 1;

-- count-snapshots
SELECT count(*) FROM snapshots WHERE level = ?;

-- list-snapshots
SELECT name, sequence, time_ms, author FROM snapshots WHERE level = ? ORDER BY rowid;

-- read-snapshot
SELECT edit FROM snapshots WHERE level = ? AND name = ?;

-- delete-snapshot
DELETE FROM snapshots WHERE level = ? AND name = ? RETURNING 1;

-- clear-locks
DELETE FROM locks WHERE level = ?;

-- add-lock
INSERT INTO locks (level, id, author, x0, z0, x1, z1, until_ms) VALUES (?, ?, ?, ?, ?, ?, ?, ?);

-- list-locks
SELECT id, author, x0, z0, x1, z1, until_ms FROM locks WHERE level = ? ORDER BY id;
