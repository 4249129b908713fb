{{! The message is no part of a transaction, so it is read as soon as it is reached. Taking a transaction id has it flushed. }}
SELECT pg_logical_emit_message(false, CAST(? AS text), CAST(? AS text)), pg_current_xact_id(),
  (extract(epoch FROM clock_timestamp()) * 1000000)::bigint AS micros
