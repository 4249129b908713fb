WITH RECURSIVE
{{>source/postgresql-roots}},
partitions AS (
  SELECT id, p.oid, p.relfilenode, i.xmin AS joined,
    {{! Attaching a table rewrites the rows of all its columns, which otherwise stay as the command that made its type left them. }}
    p.relfilenode <> p.oid OR NOT EXISTS (
      SELECT FROM pg_attribute AS a WHERE attrelid = p.oid AND attnum > 0 AND NOT attisdropped AND a.xmin = t.xmin AND a.cmin = t.cmin
    ) AS attached
  FROM roots
  JOIN members ON root = roots.oid AND member <> root
  JOIN pg_class AS p ON p.oid = member AND p.relkind = 'r'
  JOIN pg_inherits AS i ON inhrelid = p.oid
  JOIN pg_type AS t ON t.oid = p.reltype
)
{{! The log does not say that a partition was dropped, detached or truncated, or that an enum's label was renamed. }}
SELECT id AS table_id, 'part' AS role, oid || ' ' || relfilenode AS part FROM partitions
UNION ALL
SELECT id, 'attached', oid || ' ' || joined FROM partitions WHERE attached
UNION ALL
SELECT id, 'part', e.oid || ' ' || md5(enumlabel::text)
FROM roots
JOIN pg_attribute ON attrelid = roots.oid AND NOT attisdropped
JOIN pg_type AS t ON t.oid = atttypid
JOIN pg_enum AS e ON enumtypid IN (t.oid, t.typelem, t.typbasetype)
