SELECT pg_terminate_backend(pid)
FROM pg_stat_activity
WHERE application_name = ? AND usename = current_user AND pid IN (
  SELECT unnest(pg_blocking_pids(pid)) FROM pg_locks WHERE NOT granted AND waitstart < clock_timestamp() - interval '1 second')
