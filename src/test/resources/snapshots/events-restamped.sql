BEGIN TRANSACTION;

UPDATE `acme`.`cdc`.`_cdc_state_public_t`
SET runs = IF(runs = 0, runs + 1, ERROR('another run has merged this table')),
  format_version = 2,
  timeline = '',
  built_by = 'record []',
  built_as = 'current',
  checkpoint = TIMESTAMP '2026-03-10T12:06:02.000000Z',
  last_run = TIMESTAMP '2026-03-10T12:06:02.000000Z',
  seen_rows = 0,
  newest_row = TIMESTAMP '2026-03-10T12:00:01.000000Z',
  has_tombstones = FALSE,
  newest_truncate = ''
WHERE TRUE;

CREATE TEMP TABLE _cdc_batch AS
WITH
_cdc_changes AS (
  SELECT r.`id`,
    _cdc_order_token, _cdc_source_ts, _cdc_deleted,
    IF(_cdc_deleted, NULL, r._cdc_issues) AS _cdc_issues,
    IF(_cdc_deleted, NULL, r._cdc_unchanged) AS _cdc_unchanged,
    CAST(NULL AS STRING) AS _cdc_partial,
    IF(_cdc_op = 't', 'truncate', r.`_cdc_record_id`) AS _cdc_key, _cdc_op, _cdc_record_id, _cdc_ingested_at,
    '' AS _cdc_source
  FROM `acme`.`cdc`.`public_t__changes` AS r
  WHERE _cdc_revision <= 3
    AND _cdc_op <> 't'
    AND r.`_cdc_record_id` IN ('pubsub:1773144001000000:1#0')
),
_cdc_taken AS (
  SELECT r.*
  FROM _cdc_changes AS r
  WHERE NOT _cdc_deleted
    AND NOT EXISTS (SELECT 1 FROM `acme`.`cdc`.`public_t` AS h WHERE h.`_cdc_record_id` = r._cdc_key AND h.`_cdc_record_id` IN ('pubsub:1773144001000000:1#0'))
  QUALIFY ROW_NUMBER() OVER (PARTITION BY _cdc_key ORDER BY _cdc_order_token) = 1
)
SELECT r.`id`, _cdc_order_token, _cdc_source_ts, _cdc_issues, _cdc_record_id, TIMESTAMP '2026-03-10T12:06:02.000000Z' AS _cdc_merged_at
FROM _cdc_taken AS r;

INSERT INTO `acme`.`cdc`.`public_t` (`id`, _cdc_order_token, _cdc_source_ts, _cdc_issues, _cdc_record_id, _cdc_merged_at)
SELECT * FROM _cdc_batch AS r WHERE TRUE;

COMMIT TRANSACTION;

SELECT COUNT(*) AS inserted FROM _cdc_batch;

-- ---------------------------------------------------------------------------

BEGIN TRANSACTION;

UPDATE `acme`.`cdc`.`_cdc_state_public_t`
SET runs = IF(runs = 1, runs + 1, ERROR('another run has merged this table')),
  format_version = 2,
  timeline = '',
  built_by = 'event ["id"]',
  built_as = 'current',
  checkpoint = TIMESTAMP '2026-03-10T12:06:03.000000Z',
  last_run = TIMESTAMP '2026-03-10T12:06:03.000000Z',
  restamped_at = TIMESTAMP '2026-03-10T12:06:03.000000Z',
  seen_rows = 0,
  newest_row = TIMESTAMP '2026-03-10T12:00:01.000000Z',
  has_tombstones = FALSE,
  newest_truncate = ''
WHERE TRUE;

DELETE FROM `acme`.`cdc`.`public_t` AS r WHERE _cdc_order_token IS NOT NULL;

CREATE TEMP TABLE _cdc_batch AS
WITH RECURSIVE
_cdc_changes AS (
  SELECT r.`id`,
    _cdc_order_token, _cdc_source_ts, _cdc_deleted,
    IF(_cdc_deleted, NULL, r._cdc_issues) AS _cdc_issues,
    IF(_cdc_deleted, NULL, r._cdc_unchanged) AS _cdc_unchanged,
    CAST(NULL AS STRING) AS _cdc_partial,
    IF(_cdc_op = 't', 'truncate', TO_JSON_STRING(STRUCT(r.`id` AS f0))) AS _cdc_key, _cdc_op, _cdc_record_id, _cdc_ingested_at,
    '' AS _cdc_source
  FROM `acme`.`cdc`.`public_t__changes` AS r
  WHERE _cdc_revision <= 3
    AND _cdc_op <> 't'
    AND r.`id` IN ('a')
    AND r._cdc_source_ts BETWEEN TIMESTAMP '2026-03-10T12:00:01.000000Z' AND TIMESTAMP '2026-03-10T12:00:01.000000Z'
),
_cdc_times AS (
  SELECT DISTINCT _cdc_key, UNIX_MICROS(_cdc_source_ts) AS _cdc_micros, FALSE AS _cdc_held
  FROM _cdc_changes
  WHERE NOT _cdc_deleted
  UNION ALL
  SELECT TO_JSON_STRING(STRUCT(h.`id` AS f0)), UNIX_MICROS(h._cdc_source_ts), TRUE
  FROM `acme`.`cdc`.`public_t` AS h
  WHERE TO_JSON_STRING(STRUCT(h.`id` AS f0)) IN (SELECT _cdc_key FROM _cdc_changes) AND h.`id` IN ('a') AND h._cdc_source_ts BETWEEN TIMESTAMP '2026-03-09T12:00:01.000000Z' AND TIMESTAMP '2026-03-11T12:00:01.000000Z'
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
SELECT r.`id`, _cdc_order_token, _cdc_source_ts, _cdc_issues, _cdc_record_id, TIMESTAMP '2026-03-10T12:06:03.000000Z' AS _cdc_merged_at
FROM _cdc_taken AS r;

UPDATE `acme`.`cdc`.`public_t` AS r SET _cdc_merged_at = TIMESTAMP '2026-03-10T12:06:03.000000Z' WHERE TRUE;

INSERT INTO `acme`.`cdc`.`public_t` (`id`, _cdc_order_token, _cdc_source_ts, _cdc_issues, _cdc_record_id, _cdc_merged_at)
SELECT * FROM _cdc_batch AS r WHERE TRUE;

COMMIT TRANSACTION;

SELECT COUNT(*) AS inserted FROM _cdc_batch;
