-- Each query follows a line with its name. Those that give actions give all their columns, in order.

-- read-action
SELECT * FROM actions WHERE level = ? AND sequence = ?;

-- list-actions
SELECT * FROM actions
WHERE level = ?1 AND sequence < ?2 AND (?3 = '' OR author = ?3)
  AND (?4 IS NULL OR (x0 <= ?6 AND x1 >= ?4 AND z0 <= ?7 AND z1 >= ?5))
ORDER BY sequence DESC LIMIT ?8;

-- find-undo
SELECT * FROM actions INDEXED BY own_actions
WHERE level = ?1 AND author = ?2 AND sequence <= ?3 AND undoable AND undone_at IS NULL
ORDER BY sequence DESC LIMIT 1;

-- find-redo
SELECT * FROM actions INDEXED BY undone_actions
WHERE level = ?1 AND author = ?2
  AND undone_at > coalesce((SELECT max(sequence) FROM actions INDEXED BY own_actions
                            WHERE level = ?1 AND author = ?2 AND sequence <= ?3 AND undoable), 0)
ORDER BY undone_at DESC LIMIT 1;

-- read-action-edits
SELECT sequence, action, 0, NULL, '', x'', touched FROM journal
WHERE level = ?1 AND sequence BETWEEN ?2 AND ?3 AND action = ?2;

-- read-toggles
SELECT sequence, action, 0, target, '', x'', touched FROM actions CROSS JOIN journal USING (level, sequence)
WHERE level = ?1 AND sequence > ?2 AND sequence <= ?3 AND target IS NOT NULL;

-- read-history
SELECT journal.sequence, action, undone_at IS NOT NULL, target, author, edit, touched
FROM journal CROSS JOIN actions ON actions.level = ?1 AND actions.sequence = action
WHERE journal.level = ?1 AND journal.sequence > ?2 AND journal.sequence <= ?3
ORDER BY journal.sequence;
