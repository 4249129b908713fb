SELECT (lsn - '0/0')::bigint AS lsn FROM pg_create_logical_replication_slot(CAST(? AS name), 'pgoutput')
