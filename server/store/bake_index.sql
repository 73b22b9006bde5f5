-- The queries of bake_index.c.

-- find-piece
SELECT hash, pack, start, size FROM pieces WHERE hash = ?;

-- list-pieces
SELECT hash, pack, start, size FROM pieces ORDER BY pack, start;

-- set-piece
INSERT OR REPLACE INTO pieces (hash, pack, start, size) VALUES (?, ?, ?, ?);

-- delete-piece
DELETE FROM pieces WHERE hash = ?;

-- list-bakes
SELECT * FROM bake_facts ORDER BY turn DESC;

-- list-bakes-of-level
SELECT * FROM bake_facts WHERE level = ? ORDER BY turn DESC;

-- find-latest-bake
SELECT * FROM bake_facts WHERE level = ? ORDER BY turn DESC LIMIT 1;

-- find-bake-by-id
SELECT * FROM bake_facts WHERE level = ? AND id = ?;

-- find-bake-by-tag
SELECT * FROM bake_facts WHERE number = (SELECT bake FROM tags WHERE level = ? AND name = ?);

-- add-bake
INSERT INTO bakes (level, id, turn, sequence, time_ms, author, blades, bytes, followed, pinned, damaged)
VALUES (?, ?, (SELECT coalesce(max(turn), 0) + 1 FROM bakes), ?, ?, ?, ?, ?, ?, ?, 0)
ON CONFLICT DO UPDATE SET turn = excluded.turn, sequence = excluded.sequence, time_ms = excluded.time_ms,
                          followed = followed AND excluded.followed
RETURNING number;

-- flag-bake
UPDATE bakes SET pinned = ?2, damaged = ?3 WHERE number = ?1;

-- delete-bake
DELETE FROM bakes WHERE number = ?;

-- set-bake-file
INSERT OR REPLACE INTO files (bake, name, recipe) VALUES (?, ?, ?);

-- find-bake-file
SELECT name, recipe FROM files WHERE bake = ? AND name = ?;

-- list-bake-files
SELECT name, recipe FROM files WHERE bake = ?;

-- set-tag
INSERT OR REPLACE INTO tags (level, name, bake) VALUES (?, ?, ?);

-- delete-tag
DELETE FROM tags WHERE level = ? AND name = ?;

-- list-tags
SELECT name FROM tags WHERE bake = ? ORDER BY name;
