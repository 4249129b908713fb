SELECT CONCAT(TABLE_SCHEMA, '/', TABLE_NAME) AS id, TABLE_SCHEMA AS `schema`, TABLE_NAME AS name, TABLE_ROWS AS estimate,
  0 AS inherited, '' AS unstreamable, 'binlog' AS capture, '' AS file, '' AS definition, TABLE_COMMENT AS comment
FROM information_schema.TABLES
WHERE TABLE_TYPE = 'BASE TABLE' AND {{>source/mysql-in-scope}}
ORDER BY TABLE_SCHEMA, TABLE_NAME
