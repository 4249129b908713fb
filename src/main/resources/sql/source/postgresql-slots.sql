SELECT slot_name AS name, (pg_current_wal_lsn() - restart_lsn)::bigint AS retained
FROM pg_replication_slots
WHERE slot_name LIKE 'sinkwell\_%' AND database = current_database()
ORDER BY slot_name
