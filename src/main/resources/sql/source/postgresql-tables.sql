WITH RECURSIVE
{{>source/postgresql-roots}},
summed AS (
  SELECT root,
    sum(greatest(m.reltuples, 0)) FILTER (WHERE m.relkind = 'r') AS estimate,
    bool_and(m.relpersistence = 'p' AND m.relkind <> 'f') AS logged,
    {{! PostgreSQL refuses UPDATE and DELETE on a published table, or a partition of one, that has no replica identity. }}
    bool_and(
      EXISTS (
        SELECT FROM pg_index
        WHERE indrelid = m.oid AND indisvalid AND indimmediate
          AND (m.relreplident IN ('d', 'f') AND indisprimary OR m.relreplident = 'i' AND indisreplident))
      {{! A later partition inherits a primary key, but not REPLICA IDENTITY FULL. }}
      OR m.relreplident = 'f' AND m.relkind = 'r') AS identified,
    bool_or(m.relreplident = 'f') AS sends_old_rows
  FROM members JOIN pg_class AS m ON m.oid = member
  GROUP BY root
)
SELECT id, nspname AS schema, relname AS name, estimate::bigint AS estimate, inherited,
  CASE
    WHEN inherited THEN 'other tables inherit from it'
    WHEN NOT logged THEN 'it is unlogged, or a partition of it is not in the log'
    WHEN NOT identified THEN 'it has no replica identity'
    {{! Within a transaction two rows may then have one key, and the change of one would pass for the other's. }}
    WHEN NOT keys.immediate THEN 'its primary key is deferrable'
    WHEN EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = t.oid AND deptype = 'e')
      THEN 'it belongs to an extension'
    WHEN EXISTS (
      SELECT FROM pg_attribute
      WHERE attrelid = t.oid AND attgenerated <> '' AND NOT attisdropped
        AND (attnum = ANY (keys.columns) OR sends_old_rows AND current_setting('server_version_num')::int >= 180000))
      THEN 'its replica identity has a generated column'
  END AS unstreamable,
  (SELECT min(r.oid::text) FROM pg_publication_rel AS r JOIN pg_publication AS p ON p.oid = prpubid
    WHERE prrelid = t.oid AND pubname LIKE ?) AS capture,
  relfilenode AS file,
  (SELECT md5(string_agg(a.xmin::text, ' ' ORDER BY attnum)) FROM pg_attribute AS a WHERE attrelid = t.oid AND attnum > 0) AS definition,
  has_schema_privilege(relnamespace, 'USAGE') AND has_table_privilege(t.oid, 'SELECT') AS readable,
  row_security_active(t.oid) AS filtered,
  pg_has_role(relowner, 'USAGE') AS owned,
  pg_get_userbyid(relowner) AS owner,
  obj_description(t.oid, 'pg_class') AS comment
FROM roots AS t
JOIN summed ON root = t.oid
LEFT JOIN keys ON indrelid = t.oid,
LATERAL (SELECT relkind = 'r' AND EXISTS (SELECT FROM pg_inherits WHERE inhparent = t.oid) AS inherited) AS i
ORDER BY nspname, relname
