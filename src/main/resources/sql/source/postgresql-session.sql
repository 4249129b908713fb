{{! The lease ends with this connection, so the server must notice when its other end is gone. }}
SET tcp_keepalives_idle = 60;
SET tcp_keepalives_interval = 10;
SET tcp_keepalives_count = 6;
SET statement_timeout = 0;
SET TimeZone = 'UTC';
SET row_security = off;
{{! A marker must be in the local log when its statement returns, and need not wait for a standby. }}
SET synchronous_commit = local;
SELECT set_config(name, '0', false) FROM pg_settings WHERE name IN ('idle_session_timeout', 'transaction_timeout')
