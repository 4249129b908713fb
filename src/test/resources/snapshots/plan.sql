CREATE TABLE `acme`.`cdc`.`public_t__changes` (
  `id` INT64,
  `_cdc_ingested_at` TIMESTAMP,
  `_cdc_revision` INT64,
  `_cdc_op` STRING,
  `_cdc_deleted` BOOL,
  `_cdc_order_token` STRING,
  `_cdc_source_ts` TIMESTAMP,
  `_cdc_issues` STRING,
  `_cdc_unchanged` STRING,
  `_cdc_record_id` STRING,
  `_cdc_origin` STRING,
  `_cdc_before` STRING,
  `_cdc_read_at` TIMESTAMP,
  `_cdc_phase` STRING,
  `_cdc_source` STRING,
  `_cdc_server` STRING,
  `_cdc_gtid` STRING,
  `_cdc_run` STRING,
  `_cdc_transaction` STRING,
  `_cdc_transaction_order` INT64,
  `_cdc_move` STRING
)
PARTITION BY TIMESTAMP_TRUNC(`_cdc_ingested_at`, DAY)
CLUSTER BY `id`
OPTIONS (partition_expiration_days = 30.0)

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

CREATE VIEW `acme`.`cdc`.`public_t__latest` AS
WITH
_cdc_changes AS (
  SELECT r.`id`,
    _cdc_order_token, _cdc_source_ts, _cdc_deleted,
    IF(_cdc_deleted, NULL, r._cdc_issues) AS _cdc_issues,
    IF(_cdc_deleted, NULL, r._cdc_unchanged) AS _cdc_unchanged,
    CAST(NULL AS STRING) AS _cdc_partial,
    IF(_cdc_op = 't', 'truncate', TO_JSON_STRING(STRUCT(r.`id` AS f0))) AS _cdc_key, _cdc_op, _cdc_record_id, _cdc_ingested_at,
    '' AS _cdc_source
  FROM `acme`.`cdc`.`public_t__changes` AS r
  WHERE _cdc_revision <= 99999
),
_cdc_truncation AS (
  SELECT MAX(_cdc_order_token) AS _cdc_order_token
  FROM (
    SELECT _cdc_order_token FROM _cdc_changes WHERE _cdc_op = 't'
    UNION ALL SELECT ''
  )
)
SELECT r.* EXCEPT (_cdc_key, _cdc_purged, _cdc_is_held)
FROM (
WITH
_cdc_deletes AS (
  SELECT r.`id`, _cdc_order_token, _cdc_source_ts, _cdc_key, 2 AS _cdc_place
  FROM _cdc_changes AS r
  WHERE _cdc_op <> 't' AND _cdc_deleted
),
_cdc_candidates AS (
  SELECT r.* EXCEPT (_cdc_ingested_at, _cdc_source), 2 AS _cdc_place
  FROM _cdc_changes AS r
  WHERE NOT _cdc_deleted
  UNION ALL
  SELECT r.`id`,
    _cdc_order_token, _cdc_source_ts, TRUE, NULL, NULL, NULL, _cdc_key, 'd', NULL, _cdc_place
  FROM _cdc_deletes AS r
),
_cdc_snapshots AS (
  SELECT r.*,
    _cdc_order_token < (SELECT _cdc_order_token FROM _cdc_truncation) AS _cdc_purged,
    MAX(IF(ENDS_WITH(_cdc_order_token, 'r'), _cdc_order_token, NULL)) OVER (
      PARTITION BY _cdc_key, r.`id` ORDER BY RIGHT(_cdc_order_token, 14) ROWS UNBOUNDED PRECEDING) AS _cdc_snapshot
  FROM _cdc_candidates AS r
),
_cdc_ranked AS (
  SELECT r.* EXCEPT (_cdc_snapshot),
    IF(ENDS_WITH(_cdc_order_token, 'w') AND _cdc_snapshot > _cdc_order_token,
      _cdc_snapshot || _cdc_order_token, _cdc_order_token) AS _cdc_rank
  FROM _cdc_snapshots AS r
),
_cdc_resolved AS (
  SELECT r.* REPLACE (CAST(NULL AS STRING) AS _cdc_unchanged) FROM _cdc_ranked AS r
),
_cdc_winners AS (
  SELECT r.* EXCEPT (_cdc_partial, _cdc_op, _cdc_record_id, _cdc_place, _cdc_rank),
    _cdc_place <= 1 AND NOT r._cdc_deleted AS _cdc_is_held
  FROM _cdc_resolved AS r
  WHERE _cdc_op <> 'donor'
  QUALIFY ROW_NUMBER() OVER (PARTITION BY _cdc_key, `id` ORDER BY _cdc_rank DESC, _cdc_place DESC) = 1
)
SELECT * FROM _cdc_winners
) AS r
WHERE NOT _cdc_purged AND NOT _cdc_deleted
