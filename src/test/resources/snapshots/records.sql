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
  MIN(r.`_cdc_record_id`) AS low_0,
  MAX(r.`_cdc_record_id`) AS high_0,
  COUNTIF(r.`_cdc_record_id` IS NULL) AS nulls_0,
  MAX(IF(_cdc_op = 't', _cdc_order_token, NULL)) AS newest_truncate
FROM `acme`.`cdc`.`public_t__changes` AS r

-- ---------------------------------------------------------------------------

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
  SELECT r.`v`,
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
SELECT r.`v`, _cdc_order_token, _cdc_source_ts, _cdc_issues, _cdc_record_id, TIMESTAMP '2026-03-10T12:06:02.000000Z' AS _cdc_merged_at
FROM _cdc_taken AS r;

INSERT INTO `acme`.`cdc`.`public_t` (`v`, _cdc_order_token, _cdc_source_ts, _cdc_issues, _cdc_record_id, _cdc_merged_at)
SELECT * FROM _cdc_batch AS r WHERE TRUE;

COMMIT TRANSACTION;

SELECT COUNT(*) AS inserted FROM _cdc_batch;

-- ---------------------------------------------------------------------------

-- view public_t__latest
WITH
_cdc_changes AS (
  SELECT r.`v`,
    _cdc_order_token, _cdc_source_ts, _cdc_deleted,
    IF(_cdc_deleted, NULL, r._cdc_issues) AS _cdc_issues,
    IF(_cdc_deleted, NULL, r._cdc_unchanged) AS _cdc_unchanged,
    CAST(NULL AS STRING) AS _cdc_partial,
    IF(_cdc_op = 't', 'truncate', r.`_cdc_record_id`) AS _cdc_key, _cdc_op, _cdc_record_id, _cdc_ingested_at,
    '' AS _cdc_source
  FROM `acme`.`cdc`.`public_t__changes` AS r
  WHERE _cdc_revision <= 99999
    AND _cdc_ingested_at >= TIMESTAMP '2026-03-10T12:00:00.000000Z'
),
_cdc_taken AS (
  SELECT r.*
  FROM _cdc_changes AS r
  WHERE NOT _cdc_deleted
    AND NOT EXISTS (SELECT 1 FROM `acme`.`cdc`.`public_t` AS h WHERE h.`_cdc_record_id` = r._cdc_key)
  QUALIFY ROW_NUMBER() OVER (PARTITION BY _cdc_key ORDER BY _cdc_order_token) = 1
)
SELECT r.`v`, _cdc_order_token, _cdc_source_ts, _cdc_issues, _cdc_record_id FROM _cdc_taken AS r
UNION ALL
SELECT r.`v`, _cdc_order_token, _cdc_source_ts, _cdc_issues, _cdc_record_id FROM `acme`.`cdc`.`public_t` AS r
