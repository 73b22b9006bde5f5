-- Each query follows a line with its name.

-- begin
BEGIN IMMEDIATE;

-- begin-reading
BEGIN;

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

-- read-horizon
SELECT horizon FROM levels WHERE id = ?;

-- read-edits
SELECT sequence, from_artist, edit FROM journal WHERE level = ? AND sequence > ? ORDER BY sequence;

-- add-checkpoint
INSERT INTO checkpoints (level, sequence, whole, edit) VALUES (?, ?, ?, ?);

-- read-checkpoints
SELECT sequence, whole, edit FROM checkpoints
WHERE level = ?1 AND sequence <= ?2
  AND sequence >= coalesce((SELECT sequence FROM checkpoints WHERE level = ?1 AND sequence <= ?2 AND whole
                            ORDER BY sequence DESC LIMIT 1), 0)
ORDER BY sequence;

-- read-checkpoint
SELECT sequence, whole, edit FROM checkpoints WHERE level = ? AND sequence = ?;

-- find-checkpoint
SELECT sequence FROM checkpoints WHERE level = ? AND sequence <= ? AND whole >= ?
ORDER BY sequence DESC LIMIT 1;

-- add-tile
INSERT INTO tiles (level, hash, spare_ms, frame) VALUES (?1, ?2, ?3, ?4)
ON CONFLICT DO UPDATE SET spare_ms = max(spare_ms + 1, ?3), frame = ?4;

-- copy-tile
INSERT INTO tiles (level, hash, spare_ms, frame)
SELECT ?2, hash, ?4, frame FROM tiles WHERE level = ?1 AND hash = ?3
ON CONFLICT DO UPDATE SET spare_ms = max(spare_ms + 1, ?4)
RETURNING 1;

-- read-tile
SELECT frame FROM tiles WHERE level = ? AND hash = ?;
