SELECT DISTINCT table_name, change FROM `acme`.`cdc`.`_cdc_schema_changes`

-- ---------------------------------------------------------------------------

CREATE TABLE IF NOT EXISTS `acme`.`cdc`.`_cdc_state_public_t` AS
SELECT
  2 AS format_version,
  CAST(0 AS INT64) AS runs,
  '' AS built_by,
  '' AS built_as,
  CAST(NULL AS TIMESTAMP) AS checkpoint,
  CAST(NULL AS TIMESTAMP) AS last_run,
  CAST(0 AS INT64) AS seen_rows,
  CAST(NULL AS TIMESTAMP) AS newest_row,
  '' AS newest_truncate,
  CAST(NULL AS TIMESTAMP) AS cleaned_at,
  CAST(NULL AS TIMESTAMP) AS cleaned_through,
  FALSE AS trimmed,
  FALSE AS expired,
  CAST(NULL AS TIMESTAMP) AS filled_through,
  CAST(0 AS INT64) AS filled_rows,
  '' AS newest_move,
  '' AS timeline,
  '' AS doubts,
  FALSE AS has_tombstones,
  CAST(NULL AS TIMESTAMP) AS restamped_at

-- ---------------------------------------------------------------------------

INSERT INTO `acme`.`cdc`.`public_t__changes` (_cdc_ingested_at, _cdc_revision, _cdc_op, _cdc_deleted, _cdc_order_token, _cdc_source_ts, _cdc_read_at,
  _cdc_record_id, _cdc_origin)
SELECT CURRENT_TIMESTAMP(), 10, 't', TRUE, 'A0.A1:C500:A0:A1.a', TIMESTAMP '2026-03-01T00:00:04.000000Z', TIMESTAMP '2026-03-01T00:00:04.000000Z', 'A0.A1:C500:A0:A1.a', 'a schema change'
FROM (SELECT COUNT(*) AS _cdc_count FROM `acme`.`cdc`.`public_t__changes` WHERE _cdc_order_token = 'A0.A1:C500:A0:A1.a')
WHERE _cdc_count = 0

-- ---------------------------------------------------------------------------

CREATE OR REPLACE TABLE FUNCTION `acme`.`cdc`.`public_t__as_of`(_cdc_instant TIMESTAMP) AS (
SELECT * FROM `acme`.`cdc`.`public_t__history`
WHERE _cdc_valid_from <= _cdc_instant AND (_cdc_valid_to IS NULL OR _cdc_instant < _cdc_valid_to))

-- ---------------------------------------------------------------------------

INSERT INTO `acme`.`cdc`.`public_u__changes` (`id`, `a`, _cdc_ingested_at, _cdc_revision, _cdc_op, _cdc_deleted, _cdc_order_token,
  _cdc_source_ts, _cdc_read_at, _cdc_issues, _cdc_unchanged, _cdc_record_id, _cdc_origin)
WITH
_cdc_changes AS (
  SELECT r.`id`, r.`a`,
    _cdc_order_token, _cdc_source_ts, _cdc_deleted,
    IF(_cdc_deleted, NULL, r._cdc_issues) AS _cdc_issues,
    IF(_cdc_deleted, NULL, r._cdc_unchanged) AS _cdc_unchanged,
    CAST(NULL AS STRING) AS _cdc_partial,
    IF(_cdc_op = 't', 'truncate', TO_JSON_STRING(STRUCT(r.`id` AS f0))) AS _cdc_key, _cdc_op, _cdc_record_id, _cdc_ingested_at,
    '' AS _cdc_source
  FROM `acme`.`cdc`.`public_t__changes` AS r
  WHERE _cdc_revision <= 10
),
_cdc_known AS (
  SELECT r.`id`, r.`a`, _cdc_key, 2 AS _cdc_place, _cdc_op, _cdc_deleted, _cdc_order_token, _cdc_source_ts,
    _cdc_issues, _cdc_unchanged, _cdc_record_id
  FROM _cdc_changes AS r
  UNION ALL
  SELECT r.`id`, r.`a`, IF(_cdc_op = 't', 'truncate', TO_JSON_STRING(STRUCT(r.`id` AS f0))), 1, _cdc_op, _cdc_deleted, r._cdc_order_token, _cdc_source_ts,
    _cdc_issues, CAST(NULL AS STRING), _cdc_record_id
  FROM `acme`.`cdc`.`_cdc_versions_public_t` AS r
  WHERE NOT (SPLIT(_cdc_order_token, '.')[SAFE_ORDINAL(3)] = '0')
),
_cdc_distinct AS (
  SELECT r.*
  FROM _cdc_known AS r
  WHERE TRUE
  QUALIFY ROW_NUMBER() OVER (PARTITION BY _cdc_key, SUBSTR(r._cdc_order_token, STRPOS(r._cdc_order_token, '.')) ORDER BY _cdc_place DESC) = 1
),
_cdc_periods AS (
  SELECT _cdc_period, _cdc_of, _cdc_first, _cdc_next, _cdc_start, _cdc_removes,
    MAX(IF(_cdc_truncate < _cdc_first AND _cdc_truncate > _cdc_removed, _cdc_truncate, _cdc_removed)) AS _cdc_emptied
  FROM (
    SELECT -1 AS _cdc_period, '' AS _cdc_of, '' AS _cdc_first, 'A0.A1:C400:A0:A1.' AS _cdc_next,
      TIMESTAMP '1970-01-01T00:00:00.000000Z' AS _cdc_start, FALSE AS _cdc_removes, '' AS _cdc_removed
    UNION ALL SELECT 0 AS _cdc_period, '' AS _cdc_of, 'A0.A1:C400:A0:A1.' AS _cdc_first, '~' AS _cdc_next,
      TIMESTAMP '2026-03-01T00:00:03.000000Z' AS _cdc_start, FALSE AS _cdc_removes, '' AS _cdc_removed
    UNION ALL SELECT -1 AS _cdc_period, '*' AS _cdc_of, '' AS _cdc_first, '~' AS _cdc_next,
      TIMESTAMP '1970-01-01T00:00:00.000000Z' AS _cdc_start, FALSE AS _cdc_removes, '' AS _cdc_removed
  ) AS e
  CROSS JOIN (
    SELECT '' AS _cdc_truncate
    UNION ALL SELECT _cdc_order_token FROM _cdc_distinct AS r
    WHERE _cdc_op = 't' AND r.`id` IS NULL
  ) AS t
  GROUP BY _cdc_period, _cdc_of, _cdc_first, _cdc_next, _cdc_start, _cdc_removes
),
_cdc_parts AS (
  SELECT r.*, _cdc_period, _cdc_first, _cdc_start, _cdc_removes, _cdc_order_token < _cdc_first AS _cdc_lasted
  FROM (
    SELECT r.*, LEAD(_cdc_order_token, 1, '~') OVER (PARTITION BY r.`id` ORDER BY _cdc_order_token) AS _cdc_successor
    FROM _cdc_distinct AS r
  ) AS r
  CROSS JOIN _cdc_periods AS e
  WHERE _cdc_of = IF('' IN (''), '', '*') AND _cdc_order_token < _cdc_next
    AND (_cdc_order_token >= _cdc_first
      OR (NOT _cdc_deleted AND _cdc_order_token > _cdc_emptied AND _cdc_successor > _cdc_first || '~'))
),
_cdc_old AS (
  SELECT r.`id`, IF((r._cdc_order_token < 'A0.A1:C400:A0:A1.'), IF((r._cdc_period >= 0), CAST(NULL AS INT64), r.`a`), r.`a`) AS `a`,
    IF(_cdc_lasted, IF(_cdc_removes, 'd', 'u'), _cdc_op) AS _cdc_op, _cdc_deleted OR (_cdc_lasted AND _cdc_removes) AS _cdc_deleted,
    _cdc_order_token, _cdc_lasted, IF(_cdc_lasted, _cdc_first, _cdc_order_token) AS _cdc_at,
    IF(_cdc_lasted, _cdc_start, _cdc_source_ts) AS _cdc_source_ts, _cdc_issues, r._cdc_unchanged AS _cdc_unchanged, _cdc_record_id
  FROM _cdc_parts AS r
)
SELECT r.`id`, r.`a`, CURRENT_TIMESTAMP(), 6, _cdc_op, _cdc_deleted,
  'A0.A1:C500:A0:A1:' || SPLIT(_cdc_at, '.')[SAFE_ORDINAL(1)] || '/' || COALESCE(SPLIT(_cdc_at, '.')[SAFE_ORDINAL(2)], '') || IF(_cdc_lasted, '.', '/.')
    || IF(ENDS_WITH(SPLIT(_cdc_order_token, '.')[SAFE_ORDINAL(3)], '/'), SPLIT(_cdc_order_token, '.')[SAFE_ORDINAL(3)], 'a' || REPLACE(SUBSTR(r._cdc_order_token, STRPOS(r._cdc_order_token, '.')), '.', '/') || '/'),
  _cdc_source_ts, TIMESTAMP '2026-03-01T00:00:04.000000Z', _cdc_issues, _cdc_unchanged, _cdc_record_id, 'public_t__changes before A1:C500:A0:A1, copied at 2026-03-10T12:06:02Z'
FROM _cdc_old AS r
WHERE _cdc_at < 'A0.A1:C500:A0:A1.'

-- ---------------------------------------------------------------------------

SELECT COUNT(*) AS outdated
FROM (
  SELECT _cdc_order_token FROM `acme`.`cdc`.`public_u__changes`
) AS r
WHERE STARTS_WITH(SPLIT(_cdc_order_token, '.')[SAFE_ORDINAL(2)], 'A1:C500:A0:A1:')
  AND SPLIT(_cdc_order_token, '.')[SAFE_ORDINAL(3)] IN (SELECT SPLIT(_cdc_order_token, '.')[SAFE_ORDINAL(3)] FROM `acme`.`cdc`.`public_u__changes` AS r WHERE _cdc_origin = 'public_t__changes before A1:C500:A0:A1, copied at 2026-03-10T12:06:02Z')
  AND SUBSTR(r._cdc_order_token, STRPOS(r._cdc_order_token, '.')) NOT IN (SELECT SUBSTR(r._cdc_order_token, STRPOS(r._cdc_order_token, '.')) FROM `acme`.`cdc`.`public_u__changes` AS r WHERE _cdc_origin = 'public_t__changes before A1:C500:A0:A1, copied at 2026-03-10T12:06:02Z')

-- ---------------------------------------------------------------------------

CREATE TABLE IF NOT EXISTS `acme`.`cdc`.`_cdc_state_public_u` AS
SELECT
  2 AS format_version,
  CAST(0 AS INT64) AS runs,
  '' AS built_by,
  '' AS built_as,
  CAST(NULL AS TIMESTAMP) AS checkpoint,
  CAST(NULL AS TIMESTAMP) AS last_run,
  CAST(0 AS INT64) AS seen_rows,
  CAST(NULL AS TIMESTAMP) AS newest_row,
  '' AS newest_truncate,
  CAST(NULL AS TIMESTAMP) AS cleaned_at,
  CAST(NULL AS TIMESTAMP) AS cleaned_through,
  FALSE AS trimmed,
  FALSE AS expired,
  CAST(NULL AS TIMESTAMP) AS filled_through,
  CAST(0 AS INT64) AS filled_rows,
  '' AS newest_move,
  '' AS timeline,
  '' AS doubts,
  FALSE AS has_tombstones,
  CAST(NULL AS TIMESTAMP) AS restamped_at

-- ---------------------------------------------------------------------------

CREATE OR REPLACE TABLE FUNCTION `acme`.`cdc`.`public_u__as_of`(_cdc_instant TIMESTAMP) AS (
SELECT * FROM `acme`.`cdc`.`public_u__history`
WHERE _cdc_valid_from <= _cdc_instant AND (_cdc_valid_to IS NULL OR _cdc_instant < _cdc_valid_to))

-- ---------------------------------------------------------------------------

SELECT COUNT(*) AS outdated
FROM (
  SELECT _cdc_order_token FROM `acme`.`cdc`.`public_u__changes`
  UNION ALL SELECT _cdc_order_token FROM `acme`.`cdc`.`public_u`
  UNION ALL SELECT _cdc_order_token FROM `acme`.`cdc`.`_cdc_tombstones_public_u`
  UNION ALL SELECT _cdc_order_token FROM `acme`.`cdc`.`_cdc_versions_public_u`
) AS r
WHERE STARTS_WITH(SPLIT(_cdc_order_token, '.')[SAFE_ORDINAL(2)], 'A1:C500:A0:A1:')
  AND SPLIT(_cdc_order_token, '.')[SAFE_ORDINAL(3)] IN (SELECT SPLIT(_cdc_order_token, '.')[SAFE_ORDINAL(3)] FROM `acme`.`cdc`.`public_u__changes` AS r WHERE _cdc_origin = 'public_t__changes before A1:C500:A0:A1, copied at 2026-03-10T12:12:04Z')
  AND SUBSTR(r._cdc_order_token, STRPOS(r._cdc_order_token, '.')) NOT IN (SELECT SUBSTR(r._cdc_order_token, STRPOS(r._cdc_order_token, '.')) FROM `acme`.`cdc`.`public_u__changes` AS r WHERE _cdc_origin = 'public_t__changes before A1:C500:A0:A1, copied at 2026-03-10T12:12:04Z')

-- ---------------------------------------------------------------------------

DELETE FROM `acme`.`cdc`.`public_u__changes` AS r
WHERE STARTS_WITH(SPLIT(_cdc_order_token, '.')[SAFE_ORDINAL(2)], 'A1:C500:A0:A1:')
  AND SPLIT(_cdc_order_token, '.')[SAFE_ORDINAL(3)] IN (SELECT SPLIT(_cdc_order_token, '.')[SAFE_ORDINAL(3)] FROM `acme`.`cdc`.`public_u__changes` AS r WHERE _cdc_origin = 'public_t__changes before A1:C500:A0:A1, copied at 2026-03-10T12:12:04Z')
  AND SUBSTR(r._cdc_order_token, STRPOS(r._cdc_order_token, '.')) NOT IN (SELECT SUBSTR(r._cdc_order_token, STRPOS(r._cdc_order_token, '.')) FROM `acme`.`cdc`.`public_u__changes` AS r WHERE _cdc_origin = 'public_t__changes before A1:C500:A0:A1, copied at 2026-03-10T12:12:04Z');

BEGIN TRANSACTION;

UPDATE `acme`.`cdc`.`_cdc_state_public_u` SET runs = runs + 1, built_as = '', newest_truncate = IF(STARTS_WITH(SPLIT(newest_truncate, '.')[SAFE_ORDINAL(2)], 'A1:C500:A0:A1:'), '', newest_truncate)
WHERE TRUE;

DELETE FROM `acme`.`cdc`.`public_u` AS r
WHERE STARTS_WITH(SPLIT(_cdc_order_token, '.')[SAFE_ORDINAL(2)], 'A1:C500:A0:A1:')
  AND SPLIT(_cdc_order_token, '.')[SAFE_ORDINAL(3)] IN (SELECT SPLIT(_cdc_order_token, '.')[SAFE_ORDINAL(3)] FROM `acme`.`cdc`.`public_u__changes` AS r WHERE _cdc_origin = 'public_t__changes before A1:C500:A0:A1, copied at 2026-03-10T12:12:04Z')
  AND SUBSTR(r._cdc_order_token, STRPOS(r._cdc_order_token, '.')) NOT IN (SELECT SUBSTR(r._cdc_order_token, STRPOS(r._cdc_order_token, '.')) FROM `acme`.`cdc`.`public_u__changes` AS r WHERE _cdc_origin = 'public_t__changes before A1:C500:A0:A1, copied at 2026-03-10T12:12:04Z');

DELETE FROM `acme`.`cdc`.`_cdc_tombstones_public_u` AS r
WHERE STARTS_WITH(SPLIT(_cdc_order_token, '.')[SAFE_ORDINAL(2)], 'A1:C500:A0:A1:')
  AND SPLIT(_cdc_order_token, '.')[SAFE_ORDINAL(3)] IN (SELECT SPLIT(_cdc_order_token, '.')[SAFE_ORDINAL(3)] FROM `acme`.`cdc`.`public_u__changes` AS r WHERE _cdc_origin = 'public_t__changes before A1:C500:A0:A1, copied at 2026-03-10T12:12:04Z')
  AND SUBSTR(r._cdc_order_token, STRPOS(r._cdc_order_token, '.')) NOT IN (SELECT SUBSTR(r._cdc_order_token, STRPOS(r._cdc_order_token, '.')) FROM `acme`.`cdc`.`public_u__changes` AS r WHERE _cdc_origin = 'public_t__changes before A1:C500:A0:A1, copied at 2026-03-10T12:12:04Z');

DELETE FROM `acme`.`cdc`.`_cdc_versions_public_u` AS r
WHERE STARTS_WITH(SPLIT(_cdc_order_token, '.')[SAFE_ORDINAL(2)], 'A1:C500:A0:A1:')
  AND SPLIT(_cdc_order_token, '.')[SAFE_ORDINAL(3)] IN (SELECT SPLIT(_cdc_order_token, '.')[SAFE_ORDINAL(3)] FROM `acme`.`cdc`.`public_u__changes` AS r WHERE _cdc_origin = 'public_t__changes before A1:C500:A0:A1, copied at 2026-03-10T12:12:04Z')
  AND SUBSTR(r._cdc_order_token, STRPOS(r._cdc_order_token, '.')) NOT IN (SELECT SUBSTR(r._cdc_order_token, STRPOS(r._cdc_order_token, '.')) FROM `acme`.`cdc`.`public_u__changes` AS r WHERE _cdc_origin = 'public_t__changes before A1:C500:A0:A1, copied at 2026-03-10T12:12:04Z');

COMMIT TRANSACTION;

-- ---------------------------------------------------------------------------

UPDATE `acme`.`cdc`.`public_t` AS r SET `a` = IF((r._cdc_order_token < 'A0.A1:C400:A0:A1.'), CAST(NULL AS INT64), r.`a`) WHERE TO_JSON_STRING(STRUCT(r.`a` AS f0)) <> TO_JSON_STRING(STRUCT(IF((r._cdc_order_token < 'A0.A1:C400:A0:A1.'), CAST(NULL AS INT64), r.`a`) AS f0))

-- ---------------------------------------------------------------------------

INSERT INTO `acme`.`cdc`.`public_u__changes` (`id`, `a`, _cdc_ingested_at, _cdc_revision, _cdc_op, _cdc_deleted, _cdc_order_token,
  _cdc_source_ts, _cdc_read_at, _cdc_issues, _cdc_unchanged, _cdc_record_id, _cdc_origin)
WITH
_cdc_changes AS (
  SELECT r.`id`, r.`a`,
    _cdc_order_token, _cdc_source_ts, _cdc_deleted,
    IF(_cdc_deleted, NULL, r._cdc_issues) AS _cdc_issues,
    IF(_cdc_deleted, NULL, r._cdc_unchanged) AS _cdc_unchanged,
    CAST(NULL AS STRING) AS _cdc_partial,
    IF(_cdc_op = 't', 'truncate', TO_JSON_STRING(STRUCT(r.`id` AS f0))) AS _cdc_key, _cdc_op, _cdc_record_id, _cdc_ingested_at,
    '' AS _cdc_source
  FROM `acme`.`cdc`.`public_t__changes` AS r
  WHERE _cdc_revision <= 10
),
_cdc_known AS (
  SELECT r.`id`, r.`a`, _cdc_key, 2 AS _cdc_place, _cdc_op, _cdc_deleted, _cdc_order_token, _cdc_source_ts,
    _cdc_issues, _cdc_unchanged, _cdc_record_id
  FROM _cdc_changes AS r
),
_cdc_distinct AS (
  SELECT r.*
  FROM _cdc_known AS r
  WHERE TRUE
  QUALIFY ROW_NUMBER() OVER (PARTITION BY _cdc_key, SUBSTR(r._cdc_order_token, STRPOS(r._cdc_order_token, '.')) ORDER BY _cdc_place DESC) = 1
),
_cdc_periods AS (
  SELECT _cdc_period, _cdc_of, _cdc_first, _cdc_next, _cdc_start, _cdc_removes,
    MAX(IF(_cdc_truncate < _cdc_first AND _cdc_truncate > _cdc_removed, _cdc_truncate, _cdc_removed)) AS _cdc_emptied
  FROM (
    SELECT -1 AS _cdc_period, '*' AS _cdc_of, '' AS _cdc_first, '~' AS _cdc_next,
      TIMESTAMP '1970-01-01T00:00:00.000000Z' AS _cdc_start, FALSE AS _cdc_removes, '' AS _cdc_removed
  ) AS e
  CROSS JOIN (
    SELECT '' AS _cdc_truncate
    UNION ALL SELECT _cdc_order_token FROM _cdc_distinct AS r
    WHERE _cdc_op = 't' AND r.`id` IS NULL
  ) AS t
  GROUP BY _cdc_period, _cdc_of, _cdc_first, _cdc_next, _cdc_start, _cdc_removes
),
_cdc_parts AS (
  SELECT r.*, _cdc_period, _cdc_first, _cdc_start, _cdc_removes, _cdc_order_token < _cdc_first AS _cdc_lasted
  FROM (
    SELECT r.*, LEAD(_cdc_order_token, 1, '~') OVER (PARTITION BY r.`id` ORDER BY _cdc_order_token) AS _cdc_successor
    FROM _cdc_distinct AS r
  ) AS r
  CROSS JOIN _cdc_periods AS e
  WHERE _cdc_of = '*' AND _cdc_order_token < _cdc_next
    AND (_cdc_order_token >= _cdc_first
      OR (NOT _cdc_deleted AND _cdc_order_token > _cdc_emptied AND _cdc_successor > _cdc_first || '~'))
),
_cdc_old AS (
  SELECT r.`id`, IF((r._cdc_order_token < 'A0.A1:C400:A0:A1.'), CAST(NULL AS INT64), r.`a`) AS `a`,
    IF(_cdc_lasted, IF(_cdc_removes, 'd', 'u'), _cdc_op) AS _cdc_op, _cdc_deleted OR (_cdc_lasted AND _cdc_removes) AS _cdc_deleted,
    _cdc_order_token, _cdc_lasted, IF(_cdc_lasted, _cdc_first, _cdc_order_token) AS _cdc_at,
    IF(_cdc_lasted, _cdc_start, _cdc_source_ts) AS _cdc_source_ts, _cdc_issues, r._cdc_unchanged AS _cdc_unchanged, _cdc_record_id
  FROM _cdc_parts AS r
  UNION ALL
  SELECT r.`id`, r.`a`, IF(_cdc_deleted, 'd', 'u'), _cdc_deleted, r._cdc_order_token, FALSE, r._cdc_order_token, _cdc_source_ts, _cdc_issues, CAST(NULL AS STRING), _cdc_order_token
  FROM `acme`.`cdc`.`public_t` AS r
  WHERE SUBSTR(r._cdc_order_token, STRPOS(r._cdc_order_token, '.')) NOT IN (SELECT SUBSTR(r._cdc_order_token, STRPOS(r._cdc_order_token, '.')) FROM _cdc_distinct AS r WHERE _cdc_order_token IS NOT NULL)
)
SELECT r.`id`, r.`a`, CURRENT_TIMESTAMP(), 7, _cdc_op, _cdc_deleted,
  'A0.A1:C500:A0:A1:' || SPLIT(_cdc_at, '.')[SAFE_ORDINAL(1)] || '/' || COALESCE(SPLIT(_cdc_at, '.')[SAFE_ORDINAL(2)], '') || IF(_cdc_lasted, '.', '/.')
    || IF(ENDS_WITH(SPLIT(_cdc_order_token, '.')[SAFE_ORDINAL(3)], '/'), SPLIT(_cdc_order_token, '.')[SAFE_ORDINAL(3)], 'a' || REPLACE(SUBSTR(r._cdc_order_token, STRPOS(r._cdc_order_token, '.')), '.', '/') || '/'),
  _cdc_source_ts, TIMESTAMP '2026-03-01T00:00:04.000000Z', _cdc_issues, _cdc_unchanged, _cdc_record_id, 'public_t__changes before A1:C500:A0:A1, copied at 2026-03-10T12:12:05Z'
FROM _cdc_old AS r
WHERE _cdc_at < 'A0.A1:C500:A0:A1.'
