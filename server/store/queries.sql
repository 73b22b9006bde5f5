-- Each query follows a line with its name.

-- begin
BEGIN IMMEDIATE;

-- commit
COMMIT;

-- rollback
ROLLBACK;

-- list-levels
SELECT id, name FROM levels ORDER BY id;

-- add-level
INSERT INTO levels (id, name) VALUES (?, ?);

-- delete-level
DELETE FROM levels WHERE id = ?;

-- add-edit
INSERT INTO journal (level, sequence, time_ms, author, client, batch, from_artist, edit, touched)
VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?);

-- read-edits
SELECT sequence, from_artist, edit FROM journal WHERE level = ? AND sequence > ? ORDER BY sequence;

-- add-checkpoint
INSERT INTO checkpoints (level, sequence, whole, edit) VALUES (?, ?, ?, ?);

-- read-checkpoints
SELECT sequence, whole, edit FROM checkpoints
WHERE level = ?1
  AND sequence >= coalesce((SELECT sequence FROM checkpoints WHERE level = ?1 AND whole
                            ORDER BY sequence DESC LIMIT 1), 0)
ORDER BY sequence;

-- add-tile
INSERT OR IGNORE INTO tiles (level, hash, frame) VALUES (?, ?, ?);

-- read-tile
SELECT frame FROM tiles WHERE level = ? AND hash = ?;
