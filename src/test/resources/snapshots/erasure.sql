CREATE TEMP TABLE _cdc_erased AS SELECT TO_JSON_STRING(STRUCT(SAFE_CAST(NULLIF(REGEXP_EXTRACT(REPLACE(REPLACE(SPLIT(SPLIT(_cdc_given, ';0@=')[SAFE_ORDINAL(2)], ';')[SAFE_ORDINAL(1)], '%3B', ';'), '%25', '%'), '^[+-]?[0-9]+$'), '') AS INT64) AS f0)) AS _cdc_key FROM UNNEST([';0@=1']) AS _cdc_given;
WITH _cdc_tokens AS (
  SELECT SUBSTR(r._cdc_order_token, STRPOS(r._cdc_order_token, '.')) AS _cdc_token
  FROM (
    SELECT _cdc_order_token FROM `acme`.`cdc`.`public_t__changes` AS r WHERE TO_JSON_STRING(STRUCT(r.`id` AS f0)) IN (SELECT _cdc_key FROM _cdc_erased)
    UNION ALL
    SELECT _cdc_order_token FROM `acme`.`cdc`.`public_t__v1` AS r WHERE TO_JSON_STRING(STRUCT(r.`id` AS f0)) IN (SELECT _cdc_key FROM _cdc_erased)
    UNION ALL
    SELECT _cdc_order_token FROM `acme`.`cdc`.`_cdc_tombstones_public_t` AS r WHERE TO_JSON_STRING(STRUCT(r.`id` AS f0)) IN (SELECT _cdc_key FROM _cdc_erased)
    UNION ALL
    SELECT _cdc_order_token FROM `acme`.`cdc`.`_cdc_versions_public_t` AS r WHERE TO_JSON_STRING(STRUCT(r.`id` AS f0)) IN (SELECT _cdc_key FROM _cdc_erased)
  ) AS r
  WHERE SPLIT(r._cdc_order_token, '.')[SAFE_ORDINAL(3)] <> '0'
)
SELECT DISTINCT r.`n` AS `n` FROM `acme`.`cdc`.`public_t__v2__changes` AS r WHERE SUBSTR(r._cdc_order_token, STRPOS(r._cdc_order_token, '.')) IN (SELECT _cdc_token FROM _cdc_tokens)
UNION DISTINCT
SELECT DISTINCT r.`n` AS `n` FROM `acme`.`cdc`.`public_t__v2` AS r WHERE SUBSTR(r._cdc_order_token, STRPOS(r._cdc_order_token, '.')) IN (SELECT _cdc_token FROM _cdc_tokens)
UNION DISTINCT
SELECT DISTINCT r.`n` AS `n` FROM `acme`.`cdc`.`_cdc_tombstones_public_t__v2` AS r WHERE SUBSTR(r._cdc_order_token, STRPOS(r._cdc_order_token, '.')) IN (SELECT _cdc_token FROM _cdc_tokens)
UNION DISTINCT
SELECT DISTINCT r.`n` AS `n` FROM `acme`.`cdc`.`_cdc_versions_public_t__v2` AS r WHERE SUBSTR(r._cdc_order_token, STRPOS(r._cdc_order_token, '.')) IN (SELECT _cdc_token FROM _cdc_tokens)

-- ---------------------------------------------------------------------------

CREATE TEMP TABLE _cdc_erased AS SELECT TO_JSON_STRING(STRUCT(SAFE_CAST(NULLIF(REGEXP_EXTRACT(REPLACE(REPLACE(SPLIT(SPLIT(_cdc_given, ';0@=')[SAFE_ORDINAL(2)], ';')[SAFE_ORDINAL(1)], '%3B', ';'), '%25', '%'), '^[+-]?[0-9]+$'), '') AS INT64) AS f0)) AS _cdc_key FROM UNNEST([';0@=1']) AS _cdc_given;

WITH _cdc_rows AS (
  SELECT 'public_t__v2__changes' AS _cdc_table, _cdc_order_token, _cdc_source_ts, _cdc_ingested_at, _cdc_record_id,
    _cdc_op <> 't' AND TO_JSON_STRING(STRUCT(r.`n` AS f0)) IN (SELECT _cdc_key FROM _cdc_erased) AS _cdc_goes
  FROM `acme`.`cdc`.`public_t__v2__changes` AS r
  WHERE _cdc_op <> 'l'
  UNION ALL
  SELECT 'public_t__v2', _cdc_order_token, _cdc_source_ts, CAST(NULL AS TIMESTAMP), CAST(NULL AS STRING),
    TO_JSON_STRING(STRUCT(r.`n` AS f0)) IN (SELECT _cdc_key FROM _cdc_erased)
  FROM `acme`.`cdc`.`public_t__v2` AS r
  UNION ALL
  SELECT '_cdc_tombstones_public_t__v2', _cdc_order_token, _cdc_source_ts, CAST(NULL AS TIMESTAMP), CAST(NULL AS STRING),
    TO_JSON_STRING(STRUCT(r.`n` AS f0)) IN (SELECT _cdc_key FROM _cdc_erased)
  FROM `acme`.`cdc`.`_cdc_tombstones_public_t__v2` AS r
  UNION ALL
  SELECT '_cdc_versions_public_t__v2', _cdc_order_token, _cdc_source_ts, CAST(NULL AS TIMESTAMP), _cdc_record_id,
    _cdc_op <> 't' AND TO_JSON_STRING(STRUCT(r.`n` AS f0)) IN (SELECT _cdc_key FROM _cdc_erased)
  FROM `acme`.`cdc`.`_cdc_versions_public_t__v2` AS r
)
SELECT _cdc_table AS table_name,
  IF(_cdc_goes AND SPLIT(r._cdc_order_token, '.')[SAFE_ORDINAL(2)] = ':' AND NOT STARTS_WITH(SPLIT(r._cdc_order_token, '.')[SAFE_ORDINAL(3)], 'm')
    AND NOT STARTS_WITH(_cdc_record_id, 'pubsub:1'), REGEXP_REPLACE(r._cdc_record_id, '#[^#]*$', ''), NULL) AS message_id,
  COUNTIF(_cdc_goes) AS row_count,
  MAX(IF(_cdc_goes, _cdc_source_ts, NULL)) AS newest_own,
  MAX(_cdc_source_ts) AS newest,
  MAX(_cdc_ingested_at) AS arrived,
  MAX(IF(SPLIT(r._cdc_order_token, '.')[SAFE_ORDINAL(2)] = ':', ':.' || SPLIT(r._cdc_order_token, '.')[SAFE_ORDINAL(3)], SPLIT(r._cdc_order_token, '.')[SAFE_ORDINAL(2)])) AS highest
FROM _cdc_rows AS r
GROUP BY 1, 2;

-- ---------------------------------------------------------------------------

CREATE TEMP TABLE _cdc_erased AS SELECT TO_JSON_STRING(STRUCT(SAFE_CAST(NULLIF(REGEXP_EXTRACT(REPLACE(REPLACE(SPLIT(SPLIT(_cdc_given, ';0@=')[SAFE_ORDINAL(2)], ';')[SAFE_ORDINAL(1)], '%3B', ';'), '%25', '%'), '^[+-]?[0-9]+$'), '') AS INT64) AS f0)) AS _cdc_key FROM UNNEST([';0@=1']) AS _cdc_given;

WITH _cdc_rows AS (
  SELECT 'public_t__changes' AS _cdc_table, _cdc_order_token, _cdc_source_ts, _cdc_ingested_at, _cdc_record_id,
    _cdc_op <> 't' AND TO_JSON_STRING(STRUCT(r.`id` AS f0)) IN (SELECT _cdc_key FROM _cdc_erased) AS _cdc_goes
  FROM `acme`.`cdc`.`public_t__changes` AS r
  WHERE _cdc_op <> 'l'
  UNION ALL
  SELECT 'public_t__v1', _cdc_order_token, _cdc_source_ts, CAST(NULL AS TIMESTAMP), CAST(NULL AS STRING),
    TO_JSON_STRING(STRUCT(r.`id` AS f0)) IN (SELECT _cdc_key FROM _cdc_erased)
  FROM `acme`.`cdc`.`public_t__v1` AS r
  UNION ALL
  SELECT '_cdc_tombstones_public_t', _cdc_order_token, _cdc_source_ts, CAST(NULL AS TIMESTAMP), CAST(NULL AS STRING),
    TO_JSON_STRING(STRUCT(r.`id` AS f0)) IN (SELECT _cdc_key FROM _cdc_erased)
  FROM `acme`.`cdc`.`_cdc_tombstones_public_t` AS r
  UNION ALL
  SELECT '_cdc_versions_public_t', _cdc_order_token, _cdc_source_ts, CAST(NULL AS TIMESTAMP), _cdc_record_id,
    _cdc_op <> 't' AND TO_JSON_STRING(STRUCT(r.`id` AS f0)) IN (SELECT _cdc_key FROM _cdc_erased)
  FROM `acme`.`cdc`.`_cdc_versions_public_t` AS r
)
SELECT _cdc_table AS table_name,
  IF(_cdc_goes AND SPLIT(r._cdc_order_token, '.')[SAFE_ORDINAL(2)] = ':' AND NOT STARTS_WITH(SPLIT(r._cdc_order_token, '.')[SAFE_ORDINAL(3)], 'm')
    AND NOT STARTS_WITH(_cdc_record_id, 'pubsub:1'), REGEXP_REPLACE(r._cdc_record_id, '#[^#]*$', ''), NULL) AS message_id,
  COUNTIF(_cdc_goes) AS row_count,
  MAX(IF(_cdc_goes, _cdc_source_ts, NULL)) AS newest_own,
  MAX(_cdc_source_ts) AS newest,
  MAX(_cdc_ingested_at) AS arrived,
  MAX(IF(SPLIT(r._cdc_order_token, '.')[SAFE_ORDINAL(2)] = ':', ':.' || SPLIT(r._cdc_order_token, '.')[SAFE_ORDINAL(3)], SPLIT(r._cdc_order_token, '.')[SAFE_ORDINAL(2)])) AS highest
FROM _cdc_rows AS r
GROUP BY 1, 2;

-- ---------------------------------------------------------------------------

CREATE TEMP TABLE _cdc_erased AS SELECT TO_JSON_STRING(STRUCT(SAFE_CAST(NULLIF(REGEXP_EXTRACT(REPLACE(REPLACE(SPLIT(SPLIT(_cdc_given, ';0@=')[SAFE_ORDINAL(2)], ';')[SAFE_ORDINAL(1)], '%3B', ';'), '%25', '%'), '^[+-]?[0-9]+$'), '') AS INT64) AS f0)) AS _cdc_key FROM UNNEST([';0@=1']) AS _cdc_given;
UPDATE `acme`.`cdc`.`_cdc_state_public_t__v2` SET runs = runs + 1, seen_rows = -1, filled_rows = -1 WHERE TRUE;

DELETE FROM `acme`.`cdc`.`public_t__v2__changes` AS r
WHERE _cdc_op NOT IN ('t', 'l') AND TO_JSON_STRING(STRUCT(r.`n` AS f0)) IN (SELECT _cdc_key FROM _cdc_erased);

UPDATE `acme`.`cdc`.`public_t__v2__changes` AS r SET _cdc_before = NULL
WHERE _cdc_op = 'u' AND _cdc_before IS NOT NULL AND TO_JSON_STRING(STRUCT(IF(STRPOS(r._cdc_before, ';n@') > 0, SAFE_CAST(NULLIF(REGEXP_EXTRACT(REPLACE(REPLACE(SPLIT(SPLIT(r._cdc_before, ';n@=')[SAFE_ORDINAL(2)], ';')[SAFE_ORDINAL(1)], '%3B', ';'), '%25', '%'), '^[+-]?[0-9]+$'), '') AS INT64), r.`n`) AS f0)) IN (SELECT _cdc_key FROM _cdc_erased);

BEGIN TRANSACTION;

UPDATE `acme`.`cdc`.`_cdc_state_public_t__v2` SET runs = runs + 1, seen_rows = -1, filled_rows = -1, built_as = IF(built_as = '', '', built_as || ', restamp') WHERE TRUE;

DELETE FROM `acme`.`cdc`.`public_t__v2` AS r
WHERE TO_JSON_STRING(STRUCT(r.`n` AS f0)) IN (SELECT _cdc_key FROM _cdc_erased);

DELETE FROM `acme`.`cdc`.`_cdc_tombstones_public_t__v2` AS r
WHERE TO_JSON_STRING(STRUCT(r.`n` AS f0)) IN (SELECT _cdc_key FROM _cdc_erased);

DELETE FROM `acme`.`cdc`.`_cdc_versions_public_t__v2` AS r
WHERE _cdc_op <> 't' AND TO_JSON_STRING(STRUCT(r.`n` AS f0)) IN (SELECT _cdc_key FROM _cdc_erased);

COMMIT TRANSACTION;

-- ---------------------------------------------------------------------------

CREATE TEMP TABLE _cdc_erased AS SELECT TO_JSON_STRING(STRUCT(SAFE_CAST(NULLIF(REGEXP_EXTRACT(REPLACE(REPLACE(SPLIT(SPLIT(_cdc_given, ';0@=')[SAFE_ORDINAL(2)], ';')[SAFE_ORDINAL(1)], '%3B', ';'), '%25', '%'), '^[+-]?[0-9]+$'), '') AS INT64) AS f0)) AS _cdc_key FROM UNNEST([';0@=1']) AS _cdc_given;
UPDATE `acme`.`cdc`.`_cdc_state_public_t` SET runs = runs + 1, seen_rows = -1, filled_rows = -1 WHERE TRUE;

DELETE FROM `acme`.`cdc`.`public_t__changes` AS r
WHERE _cdc_op NOT IN ('t', 'l') AND TO_JSON_STRING(STRUCT(r.`id` AS f0)) IN (SELECT _cdc_key FROM _cdc_erased);

UPDATE `acme`.`cdc`.`public_t__changes` AS r SET _cdc_before = NULL
WHERE _cdc_op = 'u' AND _cdc_before IS NOT NULL AND TO_JSON_STRING(STRUCT(IF(STRPOS(r._cdc_before, ';id@') > 0, SAFE_CAST(NULLIF(REGEXP_EXTRACT(REPLACE(REPLACE(SPLIT(SPLIT(r._cdc_before, ';id@=')[SAFE_ORDINAL(2)], ';')[SAFE_ORDINAL(1)], '%3B', ';'), '%25', '%'), '^[+-]?[0-9]+$'), '') AS INT64), r.`id`) AS f0)) IN (SELECT _cdc_key FROM _cdc_erased);

BEGIN TRANSACTION;

UPDATE `acme`.`cdc`.`_cdc_state_public_t` SET runs = runs + 1, seen_rows = -1, filled_rows = -1, built_as = IF(built_as = '', '', built_as || ', restamp') WHERE TRUE;

DELETE FROM `acme`.`cdc`.`public_t__v1` AS r
WHERE TO_JSON_STRING(STRUCT(r.`id` AS f0)) IN (SELECT _cdc_key FROM _cdc_erased);

DELETE FROM `acme`.`cdc`.`_cdc_tombstones_public_t` AS r
WHERE TO_JSON_STRING(STRUCT(r.`id` AS f0)) IN (SELECT _cdc_key FROM _cdc_erased);

DELETE FROM `acme`.`cdc`.`_cdc_versions_public_t` AS r
WHERE _cdc_op <> 't' AND TO_JSON_STRING(STRUCT(r.`id` AS f0)) IN (SELECT _cdc_key FROM _cdc_erased);

COMMIT TRANSACTION;

-- ---------------------------------------------------------------------------

UPDATE `acme`.`cdc`.`public_t__changes` AS r SET
  `v` = IF(r.`v` <> '****', '****', r.`v`),
  `_cdc_before` = NULLIF(REGEXP_REPLACE(r._cdc_before, ';(?:\\Qv\\E)@[^;]*', ''), ''),
  `_cdc_issues` = NULLIF(REGEXP_REPLACE(r._cdc_issues, '^[^\\n]*(?:\\Q"v"\\E) is [^\\n]*', '****'), '')
WHERE (FALSE OR (r.`v` <> '****') OR (REGEXP_REPLACE(r._cdc_before, ';(?:\\Qv\\E)@[^;]*', '') <> r._cdc_before) OR (REGEXP_REPLACE(r._cdc_issues, '^[^\\n]*(?:\\Q"v"\\E) is [^\\n]*', '****') <> r._cdc_issues));
BEGIN TRANSACTION;

UPDATE `acme`.`cdc`.`_cdc_state_public_t` SET runs = runs + 1, built_as = IF(built_as = '', '', built_as || ', restamp') WHERE TRUE;

UPDATE `acme`.`cdc`.`public_t__v1` AS r SET
  `v` = IF(r.`v` <> '****', '****', r.`v`),
  `_cdc_issues` = NULLIF(REGEXP_REPLACE(r._cdc_issues, '^[^\\n]*(?:\\Q"v"\\E) is [^\\n]*', '****'), '')
WHERE (FALSE OR (r.`v` <> '****') OR (REGEXP_REPLACE(r._cdc_issues, '^[^\\n]*(?:\\Q"v"\\E) is [^\\n]*', '****') <> r._cdc_issues));
UPDATE `acme`.`cdc`.`_cdc_versions_public_t` AS r SET
  `v` = IF(r.`v` <> '****', '****', r.`v`),
  `_cdc_issues` = NULLIF(REGEXP_REPLACE(r._cdc_issues, '^[^\\n]*(?:\\Q"v"\\E) is [^\\n]*', '****'), '')
WHERE (FALSE OR (r.`v` <> '****') OR (REGEXP_REPLACE(r._cdc_issues, '^[^\\n]*(?:\\Q"v"\\E) is [^\\n]*', '****') <> r._cdc_issues));
COMMIT TRANSACTION;

-- ---------------------------------------------------------------------------

UPDATE `acme`.`cdc`.`public_t__v2__changes` AS r SET
  `v` = IF(r.`v` <> '****', '****', r.`v`),
  `_cdc_before` = NULLIF(REGEXP_REPLACE(r._cdc_before, ';(?:\\Qv\\E)@[^;]*', ''), ''),
  `_cdc_issues` = NULLIF(REGEXP_REPLACE(r._cdc_issues, '^[^\\n]*(?:\\Q"v"\\E) is [^\\n]*', '****'), '')
WHERE (FALSE OR (r.`v` <> '****') OR (REGEXP_REPLACE(r._cdc_before, ';(?:\\Qv\\E)@[^;]*', '') <> r._cdc_before) OR (REGEXP_REPLACE(r._cdc_issues, '^[^\\n]*(?:\\Q"v"\\E) is [^\\n]*', '****') <> r._cdc_issues));
BEGIN TRANSACTION;

UPDATE `acme`.`cdc`.`_cdc_state_public_t__v2` SET runs = runs + 1, built_as = IF(built_as = '', '', built_as || ', restamp') WHERE TRUE;

UPDATE `acme`.`cdc`.`public_t__v2` AS r SET
  `v` = IF(r.`v` <> '****', '****', r.`v`),
  `_cdc_issues` = NULLIF(REGEXP_REPLACE(r._cdc_issues, '^[^\\n]*(?:\\Q"v"\\E) is [^\\n]*', '****'), '')
WHERE (FALSE OR (r.`v` <> '****') OR (REGEXP_REPLACE(r._cdc_issues, '^[^\\n]*(?:\\Q"v"\\E) is [^\\n]*', '****') <> r._cdc_issues));
UPDATE `acme`.`cdc`.`_cdc_versions_public_t__v2` AS r SET
  `v` = IF(r.`v` <> '****', '****', r.`v`),
  `_cdc_issues` = NULLIF(REGEXP_REPLACE(r._cdc_issues, '^[^\\n]*(?:\\Q"v"\\E) is [^\\n]*', '****'), '')
WHERE (FALSE OR (r.`v` <> '****') OR (REGEXP_REPLACE(r._cdc_issues, '^[^\\n]*(?:\\Q"v"\\E) is [^\\n]*', '****') <> r._cdc_issues));
COMMIT TRANSACTION;

-- ---------------------------------------------------------------------------

SELECT '' AS table_name, 0 AS row_count FROM (SELECT 1) AS r WHERE FALSE
UNION ALL SELECT 'public_t__changes', COUNT(*) FROM `acme`.`cdc`.`public_t__changes` AS r WHERE (FALSE OR (r.`v` <> '****') OR (REGEXP_REPLACE(r._cdc_before, ';(?:\\Qv\\E)@[^;]*', '') <> r._cdc_before) OR (REGEXP_REPLACE(r._cdc_issues, '^[^\\n]*(?:\\Q"v"\\E) is [^\\n]*', '****') <> r._cdc_issues))
UNION ALL SELECT 'public_t__v1', COUNT(*) FROM `acme`.`cdc`.`public_t__v1` AS r WHERE (FALSE OR (r.`v` <> '****') OR (REGEXP_REPLACE(r._cdc_issues, '^[^\\n]*(?:\\Q"v"\\E) is [^\\n]*', '****') <> r._cdc_issues))
UNION ALL SELECT '_cdc_versions_public_t', COUNT(*) FROM `acme`.`cdc`.`_cdc_versions_public_t` AS r WHERE (FALSE OR (r.`v` <> '****') OR (REGEXP_REPLACE(r._cdc_issues, '^[^\\n]*(?:\\Q"v"\\E) is [^\\n]*', '****') <> r._cdc_issues))

-- ---------------------------------------------------------------------------

SELECT '' AS table_name, 0 AS row_count FROM (SELECT 1) AS r WHERE FALSE
UNION ALL SELECT 'public_t__v2__changes', COUNT(*) FROM `acme`.`cdc`.`public_t__v2__changes` AS r WHERE (FALSE OR (r.`v` <> '****') OR (REGEXP_REPLACE(r._cdc_before, ';(?:\\Qv\\E)@[^;]*', '') <> r._cdc_before) OR (REGEXP_REPLACE(r._cdc_issues, '^[^\\n]*(?:\\Q"v"\\E) is [^\\n]*', '****') <> r._cdc_issues))
UNION ALL SELECT 'public_t__v2', COUNT(*) FROM `acme`.`cdc`.`public_t__v2` AS r WHERE (FALSE OR (r.`v` <> '****') OR (REGEXP_REPLACE(r._cdc_issues, '^[^\\n]*(?:\\Q"v"\\E) is [^\\n]*', '****') <> r._cdc_issues))
UNION ALL SELECT '_cdc_versions_public_t__v2', COUNT(*) FROM `acme`.`cdc`.`_cdc_versions_public_t__v2` AS r WHERE (FALSE OR (r.`v` <> '****') OR (REGEXP_REPLACE(r._cdc_issues, '^[^\\n]*(?:\\Q"v"\\E) is [^\\n]*', '****') <> r._cdc_issues))
