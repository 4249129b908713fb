roots AS (
  SELECT t.*, nspname, CAST(? AS text) || t.oid AS id
  FROM pg_class AS t JOIN pg_namespace AS n ON n.oid = relnamespace
  WHERE relkind IN ('r', 'p') AND NOT relispartition AND relpersistence <> 't'
    AND nspname <> 'information_schema' AND nspname NOT LIKE 'pg\_%'
),
{{! Each table with itself and its partitions. pg_partition_tree would wait for their locks. }}
members AS (
  SELECT oid AS root, oid AS member FROM roots
  UNION ALL
  SELECT root, inhrelid FROM members JOIN pg_inherits ON inhparent = member JOIN pg_class AS p ON p.oid = inhrelid
  WHERE p.relispartition
),
{{! The index whose columns a change names its row by. A table that others inherit from shows their rows, whose keys may repeat. }}
keys AS (
  SELECT DISTINCT ON (indrelid) indrelid, indimmediate AS immediate, (CAST(indkey AS int2[]))[0:indnkeyatts - 1] AS columns
  FROM pg_index JOIN roots ON roots.oid = indrelid
  WHERE indisvalid AND (indisprimary OR indisreplident AND relreplident = 'i')
    AND (relkind = 'p' OR NOT EXISTS (SELECT FROM pg_inherits WHERE inhparent = indrelid))
  ORDER BY indrelid, indisreplident DESC
)
