{{! The engine's connection may take a moment to leave the slot. The next run confirms then. }}
SELECT pg_replication_slot_advance(slot_name, own.lsn)
FROM pg_replication_slots, (SELECT CAST('0/0' AS pg_lsn) + CAST(? AS numeric) AS lsn) AS own
WHERE slot_name = ? AND NOT active AND confirmed_flush_lsn < own.lsn
