SELECT EXISTS (
  SELECT FROM pg_publication AS p
  JOIN pg_publication_rel AS r ON prpubid = p.oid
  JOIN pg_locks AS written ON written.mode = 'RowExclusiveLock' AND prrelid IN (written.relation, pg_partition_root(written.relation))
    AND written.database = (SELECT oid FROM pg_database WHERE datname = current_database())
  JOIN pg_locks AS own ON own.virtualtransaction = written.virtualtransaction AND own.locktype = 'transactionid' AND own.granted
  WHERE pubname = ? AND prrelid = to_regclass(?) AND age(own.transactionid) >= age(r.xmin)
) AS found
