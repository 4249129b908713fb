{{! The list does not say whose lock a statement waits for, so a long read gives way to any that may be in this database. }}
{{! Each of the engine's connections holds a lock that is named after it. The run's own holds the lease, which must not end. }}
SELECT ID AS id, ID <=> IS_USED_LOCK(reader) AS own
FROM information_schema.PROCESSLIST, (SELECT CAST(? AS CHAR) AS reader) AS given
WHERE (IS_USED_LOCK(CONCAT(reader, '_', ID)) = ID OR IS_USED_LOCK(reader) = ID AND INFO LIKE 'SELECT CONCAT(COUNT(*)%')
  AND EXISTS (
    SELECT 1 FROM information_schema.PROCESSLIST AS other
    WHERE other.STATE = 'Waiting for table metadata lock' AND other.TIME >= 2
      AND IS_USED_LOCK(CONCAT(reader, '_', other.ID)) IS NULL AND NOT other.ID <=> IS_USED_LOCK(reader)
      AND (DATABASE() IS NULL OR other.DB = DATABASE() OR LOCATE(DATABASE(), other.INFO) > 0))
