WITH own AS (
  SELECT count(*) > 0 AS slot, count(active_pid) > 0 AS sender
  FROM pg_replication_slots WHERE slot_name LIKE 'sinkwell\_%' AND database = current_database()
)
SELECT pg_is_in_recovery() AS standby,
  current_setting('wal_level') AS wal_level,
  current_setting('max_slot_wal_keep_size') AS slot_limit,
  current_setting('max_replication_slots') AS max_replication_slots,
  current_setting('max_wal_senders') AS max_wal_senders,
  own.slot OR (SELECT count(*) FROM pg_replication_slots) < current_setting('max_replication_slots')::int AS has_slot,
  own.sender OR (SELECT count(*) FROM pg_stat_replication) < current_setting('max_wal_senders')::int AS has_sender,
  EXISTS (
    SELECT FROM pg_roles
    WHERE rolname = current_user AND (rolsuper OR rolreplication) OR rolname = 'rds_replication' AND pg_has_role(oid, 'USAGE')
  ) AS replicates,
  has_database_privilege(current_database(), 'CREATE') AS creates
FROM own
