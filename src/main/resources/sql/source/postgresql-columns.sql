WITH RECURSIVE
{{>source/postgresql-roots}},
{{! Columns that were added with a value, which the older rows show without having been written. }}
filled AS (
  SELECT DISTINCT root, attname FROM members JOIN pg_attribute ON attrelid = member WHERE atthasmissing
)
SELECT roots.id AS table_id, attnum AS id, a.attname AS name, format_type(atttypid, atttypmod) AS type,
  {{! A domain prints its values with its base type's function. }}
  CASE WHEN t.typcategory = 'A' THEN coalesce(item.typoutput::text, '') || '[]' ELSE t.typoutput::text END AS kind,
  coalesce(array_position(keys.columns, attnum), 0) AS in_key,
  filled.root IS NOT NULL OR attgenerated <> '' AS filled,
  attgenerated <> '' AS unsent,
  col_description(attrelid, attnum) AS comment
FROM roots
JOIN pg_attribute AS a ON attrelid = roots.oid AND attnum > 0 AND NOT attisdropped
JOIN pg_type AS t ON t.oid = atttypid
LEFT JOIN pg_type AS item ON item.oid = t.typelem
LEFT JOIN keys ON indrelid = roots.oid
LEFT JOIN filled ON filled.root = roots.oid AND filled.attname = a.attname
ORDER BY roots.oid, attnum
