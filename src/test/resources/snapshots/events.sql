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

SELECT
  CURRENT_TIMESTAMP() AS started,
  MIN(IF(_cdc_op = 'r', '', _cdc_order_token)) AS lowest_token,
  COUNTIF(_cdc_deleted) AS deletes,
  COUNT(*) AS row_count,
  COUNTIF(_cdc_ingested_at >= TIMESTAMP_ADD(CURRENT_TIMESTAMP(), INTERVAL -300000000 MICROSECOND)) AS recent_rows,
  MAX(_cdc_ingested_at) AS newest_row,
  MIN(_cdc_ingested_at) AS oldest_unmerged,
  MAX(_cdc_revision) AS revision,
  MIN(IF(_cdc_op = 'l', _cdc_source_ts, NULL)) AS late_since,
  MIN(r.`id`) AS low_0,
  MAX(r.`id`) AS high_0,
  COUNTIF(r.`id` IS NULL) AS nulls_0,
  MIN(_cdc_source_ts) AS earliest,
  MAX(_cdc_source_ts) AS latest,
  MAX(IF(_cdc_op = 't', _cdc_order_token, NULL)) AS newest_truncate
FROM `acme`.`cdc`.`public_t__changes` AS r

-- ---------------------------------------------------------------------------

BEGIN TRANSACTION;

UPDATE `acme`.`cdc`.`_cdc_state_public_t`
SET runs = IF(runs = 0, runs + 1, ERROR('another run has merged this table')),
  format_version = 2,
  timeline = '',
  built_by = 'event ["id"]',
  built_as = 'current',
  checkpoint = TIMESTAMP '2026-03-10T12:06:02.000000Z',
  last_run = TIMESTAMP '2026-03-10T12:06:02.000000Z',
  seen_rows = 0,
  newest_row = TIMESTAMP '2026-03-10T12:00:01.000000Z',
  has_tombstones = FALSE,
  newest_truncate = ''
WHERE TRUE;

CREATE TEMP TABLE _cdc_batch AS
WITH RECURSIVE
_cdc_changes AS (
  SELECT r.`id`, r.`at`,
    _cdc_order_token, _cdc_source_ts, _cdc_deleted,
    IF(_cdc_deleted, NULL, r._cdc_issues) AS _cdc_issues,
    IF(_cdc_deleted, NULL, r._cdc_unchanged) AS _cdc_unchanged,
    CAST(NULL AS STRING) AS _cdc_partial,
    IF(_cdc_op = 't', 'truncate', TO_JSON_STRING(STRUCT(r.`id` AS f0))) AS _cdc_key, _cdc_op, _cdc_record_id, _cdc_ingested_at,
    '' AS _cdc_source
  FROM `acme`.`cdc`.`public_t__changes` AS r
  WHERE _cdc_revision <= 5
    AND _cdc_op <> 't'
    AND r.`id` IN ('a')
    AND r._cdc_source_ts BETWEEN TIMESTAMP '2026-03-01T00:00:00.000000Z' AND TIMESTAMP '2026-03-01T00:00:00.000000Z'
),
_cdc_times AS (
  SELECT DISTINCT _cdc_key, UNIX_MICROS(_cdc_source_ts) AS _cdc_micros, FALSE AS _cdc_held
  FROM _cdc_changes
  WHERE NOT _cdc_deleted
  UNION ALL
  SELECT TO_JSON_STRING(STRUCT(h.`id` AS f0)), UNIX_MICROS(h._cdc_source_ts), TRUE
  FROM `acme`.`cdc`.`public_t` AS h
  WHERE TO_JSON_STRING(STRUCT(h.`id` AS f0)) IN (SELECT _cdc_key FROM _cdc_changes) AND h.`id` IN ('a') AND h._cdc_source_ts BETWEEN TIMESTAMP '2026-02-28T00:00:00.000000Z' AND TIMESTAMP '2026-03-02T00:00:00.000000Z' AND h.`at` BETWEEN TIMESTAMP '2026-02-28T00:00:00.000000Z' AND TIMESTAMP '2026-03-02T00:00:00.000000Z'
),
_cdc_covered AS (
  SELECT r.*,
    (_cdc_micros - MAX(IF(_cdc_held, _cdc_micros, NULL)) OVER (PARTITION BY _cdc_key ORDER BY _cdc_micros) <= 86400000000
      OR MIN(IF(_cdc_held, _cdc_micros, NULL)) OVER (PARTITION BY _cdc_key ORDER BY _cdc_micros DESC) - _cdc_micros <= 86400000000
    ) IS TRUE AS _cdc_is_covered
  FROM _cdc_times AS r
),
_cdc_linked AS (
  SELECT _cdc_key, _cdc_micros,
    ROW_NUMBER() OVER (PARTITION BY _cdc_key ORDER BY _cdc_micros) AS _cdc_place,
    COUNT(*) OVER (PARTITION BY _cdc_key ORDER BY _cdc_micros
      RANGE BETWEEN UNBOUNDED PRECEDING AND 86400000000 FOLLOWING) + 1 AS _cdc_next,
    COUNT(*) OVER (PARTITION BY _cdc_key) AS _cdc_count
  FROM _cdc_covered
  WHERE NOT _cdc_held AND NOT _cdc_is_covered
),
_cdc_links AS (
  SELECT _cdc_key, ARRAY_AGG(_cdc_next ORDER BY _cdc_place) AS _cdc_jumps
  FROM _cdc_linked
  WHERE _cdc_next <= _cdc_count
  GROUP BY _cdc_key
),
_cdc_chain AS (
  SELECT _cdc_key, [CAST(1 AS INT64)] AS _cdc_places, _cdc_jumps FROM _cdc_links
  UNION ALL
  SELECT _cdc_key, ARRAY_CONCAT(_cdc_places, ARRAY(SELECT _cdc_jumps[ORDINAL(_cdc_at)] FROM UNNEST(_cdc_places) AS _cdc_at WHERE _cdc_at <= ARRAY_LENGTH(_cdc_jumps) ORDER BY _cdc_at)), ARRAY(SELECT _cdc_jumps[ORDINAL(_cdc_at)] FROM UNNEST(_cdc_jumps) AS _cdc_at WHERE _cdc_at <= ARRAY_LENGTH(_cdc_jumps) ORDER BY _cdc_at)
  FROM _cdc_chain
  WHERE ARRAY_LENGTH(_cdc_jumps) > 0
),
_cdc_chained AS (
  SELECT _cdc_key, _cdc_place FROM _cdc_chain CROSS JOIN UNNEST(_cdc_places) AS _cdc_place WHERE ARRAY_LENGTH(_cdc_jumps) = 0
),
_cdc_taken AS (
  SELECT r.*
  FROM _cdc_changes AS r
  JOIN _cdc_linked AS _cdc_l ON _cdc_l._cdc_key = r._cdc_key AND _cdc_l._cdc_micros = UNIX_MICROS(r._cdc_source_ts)
  LEFT JOIN _cdc_chained AS c ON c._cdc_key = _cdc_l._cdc_key AND c._cdc_place = _cdc_l._cdc_place
  WHERE NOT r._cdc_deleted AND (_cdc_l._cdc_place = 1 OR c._cdc_place IS NOT NULL)
  QUALIFY ROW_NUMBER() OVER (PARTITION BY _cdc_l._cdc_key, _cdc_source_ts ORDER BY _cdc_order_token) = 1
)
SELECT r.`id`, r.`at`, _cdc_order_token, _cdc_source_ts, _cdc_issues, _cdc_record_id, TIMESTAMP '2026-03-10T12:06:02.000000Z' AS _cdc_merged_at
FROM _cdc_taken AS r;

INSERT INTO `acme`.`cdc`.`public_t` (`id`, `at`, _cdc_order_token, _cdc_source_ts, _cdc_issues, _cdc_record_id, _cdc_merged_at)
SELECT * FROM _cdc_batch AS r WHERE TRUE;

COMMIT TRANSACTION;

SELECT COUNT(*) AS inserted FROM _cdc_batch;

-- ---------------------------------------------------------------------------

WITH
_cdc_changes AS (
  SELECT r.`id`, r.`at`,
    _cdc_order_token, _cdc_source_ts, _cdc_deleted,
    IF(_cdc_deleted, NULL, r._cdc_issues) AS _cdc_issues,
    IF(_cdc_deleted, NULL, r._cdc_unchanged) AS _cdc_unchanged,
    CAST(NULL AS STRING) AS _cdc_partial,
    IF(_cdc_op = 't', 'truncate', TO_JSON_STRING(STRUCT(r.`id` AS f0))) AS _cdc_key, _cdc_op, _cdc_record_id, _cdc_ingested_at,
    '' AS _cdc_source
  FROM `acme`.`cdc`.`public_t__changes` AS r
  WHERE _cdc_revision <= 5
),
_cdc_judged AS (
  SELECT _cdc_key, TRUE AS _cdc_is_row, _cdc_order_token, _cdc_ingested_at,
    ROW_NUMBER() OVER (
      PARTITION BY _cdc_key, _cdc_deleted, _cdc_source_ts
      ORDER BY _cdc_order_token, _cdc_ingested_at DESC) = 1 AS _cdc_needed
  FROM _cdc_changes
),
_cdc_verdicts AS (
  SELECT _cdc_key || _cdc_order_token || ' ' || CAST(UNIX_MICROS(_cdc_ingested_at) AS STRING) AS _cdc_row_id,
    COUNTIF(_cdc_is_row) AS _cdc_copies, COUNTIF(_cdc_needed) > 0 AS _cdc_kept
  FROM _cdc_judged
  WHERE _cdc_ingested_at < TIMESTAMP '2026-03-03T12:06:02.000000Z'
  GROUP BY _cdc_row_id
)SELECT SUM(_cdc_copies - IF(_cdc_kept, 1, 0)) AS removable, COUNTIF(_cdc_kept AND _cdc_copies > 1) AS twins
FROM _cdc_verdicts

-- ---------------------------------------------------------------------------

UPDATE `acme`.`cdc`.`_cdc_state_public_t` SET cleaned_at = TIMESTAMP '2026-03-10T12:06:02.000000Z', cleaned_through = TIMESTAMP '2026-03-03T12:06:02.000000Z' WHERE TRUE;

-- ---------------------------------------------------------------------------

-- view public_t__latest
WITH RECURSIVE
_cdc_changes AS (
  SELECT r.`id`, r.`at`,
    _cdc_order_token, _cdc_source_ts, _cdc_deleted,
    IF(_cdc_deleted, NULL, r._cdc_issues) AS _cdc_issues,
    IF(_cdc_deleted, NULL, r._cdc_unchanged) AS _cdc_unchanged,
    CAST(NULL AS STRING) AS _cdc_partial,
    IF(_cdc_op = 't', 'truncate', TO_JSON_STRING(STRUCT(r.`id` AS f0))) AS _cdc_key, _cdc_op, _cdc_record_id, _cdc_ingested_at,
    '' AS _cdc_source
  FROM `acme`.`cdc`.`public_t__changes` AS r
  WHERE _cdc_revision <= 99999
    AND _cdc_ingested_at >= TIMESTAMP '2026-03-10T12:00:00.000000Z'
),
_cdc_times AS (
  SELECT DISTINCT _cdc_key, UNIX_MICROS(_cdc_source_ts) AS _cdc_micros, FALSE AS _cdc_held
  FROM _cdc_changes
  WHERE NOT _cdc_deleted
  UNION ALL
  SELECT TO_JSON_STRING(STRUCT(h.`id` AS f0)), UNIX_MICROS(h._cdc_source_ts), TRUE
  FROM `acme`.`cdc`.`public_t` AS h
  WHERE TO_JSON_STRING(STRUCT(h.`id` AS f0)) IN (SELECT _cdc_key FROM _cdc_changes)
),
_cdc_covered AS (
  SELECT r.*,
    (_cdc_micros - MAX(IF(_cdc_held, _cdc_micros, NULL)) OVER (PARTITION BY _cdc_key ORDER BY _cdc_micros) <= 86400000000
      OR MIN(IF(_cdc_held, _cdc_micros, NULL)) OVER (PARTITION BY _cdc_key ORDER BY _cdc_micros DESC) - _cdc_micros <= 86400000000
    ) IS TRUE AS _cdc_is_covered
  FROM _cdc_times AS r
),
_cdc_linked AS (
  SELECT _cdc_key, _cdc_micros,
    ROW_NUMBER() OVER (PARTITION BY _cdc_key ORDER BY _cdc_micros) AS _cdc_place,
    COUNT(*) OVER (PARTITION BY _cdc_key ORDER BY _cdc_micros
      RANGE BETWEEN UNBOUNDED PRECEDING AND 86400000000 FOLLOWING) + 1 AS _cdc_next,
    COUNT(*) OVER (PARTITION BY _cdc_key) AS _cdc_count
  FROM _cdc_covered
  WHERE NOT _cdc_held AND NOT _cdc_is_covered
),
_cdc_links AS (
  SELECT _cdc_key, ARRAY_AGG(_cdc_next ORDER BY _cdc_place) AS _cdc_jumps
  FROM _cdc_linked
  WHERE _cdc_next <= _cdc_count
  GROUP BY _cdc_key
),
_cdc_chain AS (
  SELECT _cdc_key, [CAST(1 AS INT64)] AS _cdc_places, _cdc_jumps FROM _cdc_links
  UNION ALL
  SELECT _cdc_key, ARRAY_CONCAT(_cdc_places, ARRAY(SELECT _cdc_jumps[ORDINAL(_cdc_at)] FROM UNNEST(_cdc_places) AS _cdc_at WHERE _cdc_at <= ARRAY_LENGTH(_cdc_jumps) ORDER BY _cdc_at)), ARRAY(SELECT _cdc_jumps[ORDINAL(_cdc_at)] FROM UNNEST(_cdc_jumps) AS _cdc_at WHERE _cdc_at <= ARRAY_LENGTH(_cdc_jumps) ORDER BY _cdc_at)
  FROM _cdc_chain
  WHERE ARRAY_LENGTH(_cdc_jumps) > 0
),
_cdc_chained AS (
  SELECT _cdc_key, _cdc_place FROM _cdc_chain CROSS JOIN UNNEST(_cdc_places) AS _cdc_place WHERE ARRAY_LENGTH(_cdc_jumps) = 0
),
_cdc_taken AS (
  SELECT r.*
  FROM _cdc_changes AS r
  JOIN _cdc_linked AS _cdc_l ON _cdc_l._cdc_key = r._cdc_key AND _cdc_l._cdc_micros = UNIX_MICROS(r._cdc_source_ts)
  LEFT JOIN _cdc_chained AS c ON c._cdc_key = _cdc_l._cdc_key AND c._cdc_place = _cdc_l._cdc_place
  WHERE NOT r._cdc_deleted AND (_cdc_l._cdc_place = 1 OR c._cdc_place IS NOT NULL)
  QUALIFY ROW_NUMBER() OVER (PARTITION BY _cdc_l._cdc_key, _cdc_source_ts ORDER BY _cdc_order_token) = 1
)
SELECT r.`id`, r.`at`, _cdc_order_token, _cdc_source_ts, _cdc_issues, _cdc_record_id FROM _cdc_taken AS r
UNION ALL
SELECT r.`id`, r.`at`, _cdc_order_token, _cdc_source_ts, _cdc_issues, _cdc_record_id FROM `acme`.`cdc`.`public_t` AS r
