-- The queries of upkeep.c.

-- copy-database
VACUUM INTO ?;

-- seal-database
PRAGMA journal_mode = DELETE;

-- check-pages
SELECT integrity_check FROM pragma_integrity_check(1) WHERE integrity_check != 'ok';

-- check-references
SELECT 'a row of ' || "table" || ' refers to none of ' || parent FROM pragma_foreign_key_check LIMIT 1;
