SELECT system_identifier || '/' || d.oid AS identity
FROM pg_control_system(), pg_database AS d
WHERE datname = current_database()
