{{! The run's own connection holds the lease, so only its checksum is ended. }}
SELECT CASE WHEN application_name = reader THEN pg_terminate_backend(pid) ELSE pg_cancel_backend(pid) END
FROM pg_stat_activity, (SELECT CAST(? AS text) AS reader) AS given
WHERE (application_name = reader OR application_name = reader || '_lease' AND query LIKE 'SELECT count(*) || %')
  AND usename = current_user
  AND pid IN (
    SELECT unnest(pg_blocking_pids(pid)) FROM pg_locks WHERE NOT granted AND waitstart < clock_timestamp() - interval '1 second')
