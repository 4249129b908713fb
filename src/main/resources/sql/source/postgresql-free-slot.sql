SELECT pg_terminate_backend(active_pid, 10000)
FROM pg_replication_slots
WHERE slot_name = ? AND database = current_database() AND active_pid IS NOT NULL
