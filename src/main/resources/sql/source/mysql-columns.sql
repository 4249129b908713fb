{{! A unique index without NULLs counts as the primary key of a table that has none. }}
SELECT CONCAT(TABLE_SCHEMA, '/', TABLE_NAME) AS table_id, COLUMN_NAME AS id, COLUMN_NAME AS name, COLUMN_TYPE AS type,
  CONCAT_WS(' ', DATA_TYPE, NUMERIC_SCALE, DATETIME_PRECISION, NULLIF(GENERATION_EXPRESSION, '')) AS kind,
  IF(COLUMN_KEY = 'PRI', ORDINAL_POSITION, 0) AS in_key,
  {{! The statement that added a column gives the older rows a constant default. }}
  EXTRA <> '' OR DATA_TYPE = 'timestamp' AND COLUMN_DEFAULT IS NOT NULL AS filled,
  0 AS unsent, COLUMN_COMMENT AS comment
FROM information_schema.COLUMNS
WHERE {{>source/mysql-in-scope}}
ORDER BY TABLE_SCHEMA, TABLE_NAME, ORDINAL_POSITION
