{{! The list does not say whose lock a statement waits for, so a snapshot gives way to any that waits. }}
SELECT PROCESSLIST_ID AS id
FROM performance_schema.session_account_connect_attrs
WHERE ATTR_NAME = 'program_name' AND ATTR_VALUE = ? AND EXISTS (
  SELECT 1 FROM information_schema.PROCESSLIST
  WHERE STATE = 'Waiting for table metadata lock' AND TIME >= 2 AND ID <> PROCESSLIST_ID)
