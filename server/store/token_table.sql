-- The queries of token_table.c.

-- list-tokens
SELECT hash, name, role, levels, time, revoked FROM tokens ORDER BY hash;

-- add-token
INSERT INTO tokens (hash, name, role, levels) VALUES (?, ?, ?, ?);

-- revoke-token
UPDATE tokens SET revoked = 1 WHERE name = ? AND NOT revoked;

-- read-token-notice
SELECT revision, enforced, url FROM notice;

-- answer-token-notice
UPDATE notice SET enforced = ?1, url = ?2 WHERE enforced != ?1 OR url != ?2;
