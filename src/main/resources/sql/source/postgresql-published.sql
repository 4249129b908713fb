SELECT nspname AS schema, relname AS name
FROM pg_publication AS p
JOIN pg_publication_rel ON prpubid = p.oid
JOIN pg_class AS t ON t.oid = prrelid
JOIN pg_namespace AS n ON n.oid = relnamespace
WHERE pubname = ?
