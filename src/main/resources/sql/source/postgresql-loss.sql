SELECT CASE
  WHEN slot_name IS NULL THEN 'the replication slot is gone'
  WHEN wal_status = 'lost' OR restart_lsn IS NULL THEN 'the server has removed log that the replication slot needed'
  WHEN NOT EXISTS (SELECT FROM pg_publication WHERE pubname = own.name) THEN 'the publication is gone'
  WHEN confirmed_flush_lsn > own.lsn THEN 'the replication slot has moved past the last change that was stored here'
  WHEN pg_current_wal_lsn() < own.lsn THEN 'the database has gone back to an earlier state'
  END AS loss
FROM (SELECT CAST(? AS text) AS name, CAST('0/0' AS pg_lsn) + CAST(? AS numeric) AS lsn) AS own
LEFT JOIN pg_replication_slots ON slot_name = own.name AND database = current_database()
