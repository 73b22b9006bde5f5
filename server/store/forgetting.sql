-- Each query follows a line with its name.

-- find-old-action
SELECT sequence FROM actions WHERE level = ? ORDER BY sequence DESC LIMIT 1 OFFSET ?;

-- find-old-target
SELECT min(?2, coalesce(min(target) - 1, ?2)) FROM actions WHERE level = ?1 AND sequence > ?2;

-- move-horizon
UPDATE levels SET horizon = ?2 WHERE id = ?1;

-- forget-batches
DELETE FROM batches WHERE level = ? AND time_ms < ?;

-- forget-edits
DELETE FROM journal
WHERE rowid IN (SELECT rowid FROM journal WHERE level = ? AND sequence <= ? LIMIT ?) RETURNING 1;

-- forget-checkpoints
DELETE FROM checkpoints
WHERE rowid IN (SELECT rowid FROM checkpoints WHERE level = ? AND sequence < ? LIMIT ?) RETURNING 1;

-- read-descriptions
SELECT edit FROM checkpoints WHERE level = ?1 AND sequence >= ?3
UNION ALL SELECT edit FROM snapshots WHERE level = ?1
UNION ALL SELECT edit FROM journal WHERE level = ?1 AND sequence > ?2 AND NOT from_artist;

-- list-tiles
SELECT hash, spare_ms FROM tiles WHERE level = ?;

-- forget-tile
DELETE FROM tiles WHERE level = ? AND hash = ? AND spare_ms = ?;
