-- Each query follows a line with its name.

-- add-edit
INSERT INTO journal (level, sequence, action, client, batch, from_artist, edit, touched)
VALUES (?, ?, ?, ?, ?, ?, ?, ?);

-- continue-action
UPDATE actions
SET last = ?3, stroke = ?4, undoable = undoable OR ?5, subject = iif(subject = '', ?6, subject),
    x0 = coalesce(min(x0, ?7), x0, ?7), z0 = coalesce(min(z0, ?8), z0, ?8),
    x1 = coalesce(max(x1, ?9), x1, ?9), z1 = coalesce(max(z1, ?10), z1, ?10)
WHERE level = ?1 AND sequence = ?2;

-- find-stroke
SELECT sequence FROM actions INDEXED BY open_strokes WHERE level = ? AND stroke = ?;

-- find-drag
SELECT iif(what = ?3 AND subject = ?4 AND undone_at IS NULL, sequence, 0) FROM actions INDEXED BY own_actions
WHERE level = ?1 AND author = ?2 AND undoable ORDER BY sequence DESC LIMIT 1;

-- list-strokes
SELECT stroke FROM actions INDEXED BY open_strokes WHERE level = ? AND stroke IS NOT NULL;

-- add-action
INSERT INTO actions (level, sequence, last, stroke, undoable, subject, x0, z0, x1, z1,
                     time_ms, author, what, target)
VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14);

-- toggle-action
UPDATE actions SET undone_at = ?3 WHERE level = ?1 AND sequence = ?2;

-- extend-batches
UPDATE batches SET last = ?3, time_ms = ?4 WHERE level = ?1 AND client = ?2 AND last = ?3 - 1 RETURNING 1;

-- add-batches
INSERT OR IGNORE INTO batches (level, client, first, last, time_ms) VALUES (?1, ?2, ?3, ?3, ?4);

-- read-batches
SELECT first, last FROM batches WHERE level = ? AND client = ? AND last >= ? ORDER BY last;
