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

CREATE OR REPLACE TABLE FUNCTION `acme`.`cdc`.`public_t__as_of`(_cdc_instant TIMESTAMP) AS (
SELECT * FROM `acme`.`cdc`.`public_t__history`
WHERE _cdc_valid_from <= _cdc_instant AND (_cdc_valid_to IS NULL OR _cdc_instant < _cdc_valid_to))

-- ---------------------------------------------------------------------------

BEGIN TRANSACTION;

UPDATE `acme`.`cdc`.`_cdc_state_public_t`
SET runs = IF(runs = 0, runs + 1, ERROR('another run has merged this table')),
  format_version = 2,
  timeline = '{"mark":"evidence","boundaries":[],"snapshots":[],"samples":["1772323201000000 A1:A1:A1 s 1772323201000000 1772323201000000 kA1:A0:A0    ","1772323203000000 A3:A1:A3 s 1772323203000000 1772323203000000 kA3:A0:A0    "]}',
  built_by = 'key ["id"]',
  built_as = 'current, history of all but null',
  checkpoint = TIMESTAMP '2026-03-10T12:06:02.000000Z',
  last_run = TIMESTAMP '2026-03-10T12:06:02.000000Z',
  seen_rows = 0,
  newest_row = TIMESTAMP '2026-03-10T12:00:01.000000Z',
  has_tombstones = TRUE,
  newest_truncate = 'A0.A3:A1:A3.kA3:A0:A0'
WHERE TRUE;

MERGE INTO `acme`.`cdc`.`_cdc_versions_public_t` AS _cdc_t
USING (
WITH
_cdc_changes AS (
  SELECT r.`id`, r.`_cdc_source` AS `_cdc_shard`,
    _cdc_order_token, _cdc_source_ts, _cdc_deleted,
    IF(_cdc_deleted, NULL, r._cdc_issues) AS _cdc_issues,
    IF(_cdc_deleted, NULL, r._cdc_unchanged) AS _cdc_unchanged,
    CAST(NULL AS STRING) AS _cdc_partial,
    IF(_cdc_op = 't', 'truncate', TO_JSON_STRING(STRUCT(r.`id` AS f0))) AS _cdc_key, _cdc_op, _cdc_record_id, _cdc_ingested_at,
    '' AS _cdc_source
  FROM `acme`.`cdc`.`public_t__changes` AS r
  WHERE _cdc_revision <= 6
),
_cdc_known AS (
  SELECT r.* EXCEPT (_cdc_ingested_at, _cdc_source), 2 AS _cdc_place
  FROM _cdc_changes AS r
  WHERE NOT _cdc_deleted
  UNION ALL
  SELECT r.`id`, r.`_cdc_shard`,
    _cdc_order_token, _cdc_source_ts, TRUE, NULL, NULL, NULL, _cdc_key, _cdc_op, _cdc_record_id, 2
  FROM _cdc_changes AS r
  WHERE _cdc_deleted
  UNION ALL
  SELECT r.`id`, r.`_cdc_shard`,
    _cdc_order_token, _cdc_source_ts, _cdc_deleted, _cdc_issues,
    _cdc_unchanged, NULL,
    IF(_cdc_op = 't', 'truncate', TO_JSON_STRING(STRUCT(r.`id` AS f0))), _cdc_op, _cdc_record_id, 1
  FROM `acme`.`cdc`.`_cdc_versions_public_t` AS r
),
_cdc_timed AS (
  SELECT r.*,
    MIN(IF(_cdc_issues IS NULL, NULL, _cdc_source_ts)) OVER (PARTITION BY _cdc_key, _cdc_op, SPLIT(_cdc_order_token, '.')[SAFE_ORDINAL(1)], SPLIT(_cdc_order_token, '.')[SAFE_ORDINAL(2)]) AS _cdc_first_read
  FROM _cdc_known AS r
),
_cdc_tokens AS (
  SELECT r.* EXCEPT (_cdc_first_read) REPLACE (
    IF(_cdc_issues IS NULL OR STARTS_WITH(SPLIT(_cdc_order_token, '.')[SAFE_ORDINAL(2)], ':'), _cdc_source_ts, _cdc_first_read) AS _cdc_source_ts)
  FROM _cdc_timed AS r
  WHERE TRUE
  QUALIFY ROW_NUMBER() OVER (PARTITION BY _cdc_key, _cdc_order_token ORDER BY _cdc_place DESC) = 1
),
_cdc_copies AS (
  SELECT r.*,
    ROW_NUMBER() OVER (
      PARTITION BY _cdc_key, _cdc_op, IF(STARTS_WITH(SPLIT(_cdc_order_token, '.')[SAFE_ORDINAL(2)], ':'), _cdc_record_id,
        SPLIT(_cdc_order_token, '.')[SAFE_ORDINAL(1)] || SPLIT(_cdc_order_token, '.')[SAFE_ORDINAL(2)] || TO_JSON_STRING(STRUCT(r.`id` AS f0, r.`_cdc_shard` AS f1)))
      ORDER BY _cdc_order_token DESC) > 1 AS _cdc_repeat
  FROM _cdc_tokens AS r
),
_cdc_truncates AS (
  SELECT _cdc_order_token, _cdc_source_ts, LAG(_cdc_order_token, 1, '') OVER (ORDER BY _cdc_order_token) AS _cdc_previous
  FROM _cdc_copies
  WHERE _cdc_op = 't' AND NOT _cdc_repeat
),
_cdc_cuts AS (
  SELECT DISTINCT r._cdc_key, c._cdc_order_token, c._cdc_source_ts
  FROM _cdc_copies AS r
  JOIN _cdc_truncates AS c ON r._cdc_order_token > c._cdc_previous AND r._cdc_order_token < c._cdc_order_token
  WHERE r._cdc_op <> 't' AND NOT r._cdc_repeat
),
_cdc_candidates AS (
  SELECT r.* EXCEPT (_cdc_repeat)
  FROM _cdc_copies AS r
  WHERE NOT _cdc_repeat
  UNION ALL
  SELECT NULL,NULL,
    _cdc_order_token, _cdc_source_ts, TRUE, NULL, NULL, NULL, _cdc_key, 'cut', NULL, 0
  FROM _cdc_cuts
),
_cdc_snapshots AS (
  SELECT r.*,
    FALSE AS _cdc_purged,
    MAX(IF(ENDS_WITH(_cdc_order_token, 'r'), _cdc_order_token, NULL)) OVER (
      PARTITION BY _cdc_key ORDER BY RIGHT(_cdc_order_token, 14) ROWS UNBOUNDED PRECEDING) AS _cdc_snapshot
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
_cdc_following AS (
  SELECT r.*,
    IF(_cdc_deleted, NULL, TO_JSON_STRING(STRUCT(r.`id` AS f0, r.`_cdc_shard` AS f1))) AS _cdc_tracked
  FROM _cdc_resolved AS r
),
_cdc_starts AS (
  SELECT r.* EXCEPT (_cdc_purged, _cdc_tracked),
    MAX(_cdc_source_ts) OVER (PARTITION BY _cdc_key ORDER BY _cdc_rank ROWS UNBOUNDED PRECEDING) AS _cdc_valid_from,
    NOT _cdc_deleted AND _cdc_tracked IS DISTINCT FROM LAG(_cdc_tracked) OVER (PARTITION BY _cdc_key ORDER BY _cdc_rank) AS _cdc_changed
  FROM _cdc_following AS r
),
_cdc_intervals AS (
  SELECT r.*,
    LEAD(_cdc_valid_from) OVER (PARTITION BY _cdc_key ORDER BY _cdc_rank) AS _cdc_valid_to,
    MIN(IF(_cdc_changed OR _cdc_deleted, _cdc_valid_from, NULL)) OVER (
      PARTITION BY _cdc_key ORDER BY _cdc_rank DESC ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS _cdc_changed_until
  FROM _cdc_starts AS r
)
SELECT r.* EXCEPT (_cdc_rank), FALSE AS _cdc_repeat
FROM _cdc_intervals AS r
WHERE _cdc_op <> 'cut'
UNION ALL
SELECT r.* EXCEPT (_cdc_repeat), NULL, FALSE, NULL, NULL, TRUE
FROM _cdc_copies AS r
WHERE _cdc_repeat
) AS s
ON IF(_cdc_t._cdc_op = 't', 'truncate', TO_JSON_STRING(STRUCT(_cdc_t.`id` AS f0))) = s._cdc_key AND _cdc_t._cdc_order_token = s._cdc_order_token
WHEN MATCHED AND s._cdc_repeat THEN DELETE
WHEN MATCHED AND (
  _cdc_t._cdc_valid_from <> s._cdc_valid_from
  OR _cdc_t._cdc_source_ts <> s._cdc_source_ts
  OR _cdc_t._cdc_valid_to IS DISTINCT FROM s._cdc_valid_to
  OR _cdc_t._cdc_changed <> s._cdc_changed
  OR _cdc_t._cdc_changed_until IS DISTINCT FROM s._cdc_changed_until
  OR _cdc_t._cdc_unchanged IS DISTINCT FROM s._cdc_unchanged
) THEN UPDATE SET
  _cdc_issues = s._cdc_issues, _cdc_unchanged = s._cdc_unchanged, _cdc_valid_from = s._cdc_valid_from,
  _cdc_valid_to = s._cdc_valid_to, _cdc_changed = s._cdc_changed, _cdc_changed_until = s._cdc_changed_until,
  _cdc_source_ts = s._cdc_source_ts, _cdc_merged_at = TIMESTAMP '2026-03-10T12:06:02.000000Z'
WHEN MATCHED THEN UPDATE SET _cdc_merged_at = TIMESTAMP '2026-03-10T12:06:02.000000Z'
WHEN NOT MATCHED AND NOT s._cdc_repeat THEN
  INSERT (`id`, `_cdc_shard`, _cdc_op, _cdc_deleted, _cdc_order_token, _cdc_source_ts, _cdc_issues, _cdc_unchanged,
    _cdc_record_id, _cdc_valid_from, _cdc_valid_to, _cdc_changed, _cdc_changed_until, _cdc_merged_at)
  VALUES (s.`id`, s.`_cdc_shard`, s._cdc_op, s._cdc_deleted, s._cdc_order_token, s._cdc_source_ts, s._cdc_issues, s._cdc_unchanged,
    s._cdc_record_id, s._cdc_valid_from, s._cdc_valid_to, s._cdc_changed, s._cdc_changed_until, TIMESTAMP '2026-03-10T12:06:02.000000Z');

CREATE TEMP TABLE _cdc_batch AS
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
  WHERE _cdc_revision <= 6
),
_cdc_table AS (
  SELECT r.`id`,
    _cdc_order_token, _cdc_source_ts, _cdc_deleted, _cdc_issues, _cdc_unchanged FROM `acme`.`cdc`.`public_t` AS r
  WHERE TRUE
),
_cdc_held AS (
  SELECT r.* REPLACE (COALESCE(r._cdc_order_token, '0') AS _cdc_order_token, COALESCE(r._cdc_deleted, FALSE) AS _cdc_deleted,
    _cdc_issues AS _cdc_issues), TO_JSON_STRING(STRUCT(r.`id` AS f0)) AS _cdc_key
  FROM _cdc_table AS r
),
_cdc_deletes AS (
  SELECT r.`id`, _cdc_order_token, _cdc_source_ts, _cdc_key, 2 AS _cdc_place
  FROM _cdc_changes AS r
  WHERE _cdc_op <> 't' AND _cdc_deleted
  UNION ALL
  SELECT r.`id`, _cdc_order_token, _cdc_source_ts, _cdc_key, 1 FROM _cdc_held AS r WHERE _cdc_deleted
  UNION ALL
  SELECT r.`id`, _cdc_order_token, _cdc_source_ts, TO_JSON_STRING(STRUCT(r.`id` AS f0)), 1
  FROM `acme`.`cdc`.`_cdc_tombstones_public_t` AS r
),
_cdc_candidates AS (
  SELECT r.* EXCEPT (_cdc_ingested_at, _cdc_source), 2 AS _cdc_place
  FROM _cdc_changes AS r
  WHERE NOT _cdc_deleted
  UNION ALL
  SELECT r.`id`,
    _cdc_order_token, _cdc_source_ts, TRUE, NULL, NULL, NULL, _cdc_key, 'd', NULL, _cdc_place
  FROM _cdc_deletes AS r
  UNION ALL
  SELECT r.`id`,
    IF(_cdc_from = '@', _cdc_order_token, RTRIM(SUBSTR(_cdc_from, 2), '!')), _cdc_source_ts, ENDS_WITH(_cdc_from, '!'), _cdc_issues,
    IF(_cdc_is_donor, REPLACE(REPLACE(REPLACE(_cdc_unchanged || ';', _cdc_from || ';', '!;'), '@', '.'), '!', '@'), _cdc_unchanged),
    NULL, _cdc_key, IF(_cdc_is_donor, 'donor', 'u'), NULL, IF(_cdc_from = '@', 1, 0)
  FROM (
    SELECT r.*, _cdc_from, _cdc_from <> '@' AND NOT STARTS_WITH(_cdc_unchanged || ';', ';' || _cdc_from || ';') AS _cdc_is_donor
    FROM _cdc_held AS r CROSS JOIN UNNEST(ARRAY(SELECT DISTINCT _cdc_each FROM UNNEST(REGEXP_EXTRACT_ALL('@' || COALESCE(_cdc_unchanged, ''), '@[^;]*')) AS _cdc_each)) AS _cdc_from
  ) AS r
  WHERE NOT (_cdc_from = '@' AND _cdc_deleted)
),
_cdc_snapshots AS (
  SELECT r.*,
    _cdc_order_token < 'A0.A3:A1:A3.kA3:A0:A0' AS _cdc_purged,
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
)SELECT
  r.*,
  NOT (r._cdc_purged OR r._cdc_deleted) AS _cdc_is_live,
  h._cdc_key IS NOT NULL AS _cdc_was_held,
  COALESCE(NOT h._cdc_deleted, FALSE) AS _cdc_was_live,
  NOT r._cdc_purged AND NOT r._cdc_deleted AS _cdc_is_kept,
  r._cdc_order_token IS DISTINCT FROM h._cdc_order_token
    OR r._cdc_unchanged IS DISTINCT FROM h._cdc_unchanged AS _cdc_differs
FROM _cdc_winners AS r
LEFT JOIN _cdc_held AS h ON h._cdc_key = r._cdc_key;

MERGE INTO `acme`.`cdc`.`public_t` AS _cdc_t
USING _cdc_batch AS s
ON TO_JSON_STRING(STRUCT(_cdc_t.`id` AS f0)) = s._cdc_key
WHEN MATCHED AND NOT s._cdc_is_kept THEN DELETE
WHEN MATCHED AND s._cdc_differs AND s._cdc_is_held THEN UPDATE SET
  _cdc_order_token = s._cdc_order_token, _cdc_source_ts = s._cdc_source_ts, _cdc_deleted = s._cdc_deleted,
  _cdc_issues = s._cdc_issues, _cdc_unchanged = s._cdc_unchanged, _cdc_merged_at = TIMESTAMP '2026-03-10T12:06:02.000000Z'
WHEN MATCHED AND s._cdc_differs THEN UPDATE SET
  _cdc_order_token = s._cdc_order_token, _cdc_source_ts = s._cdc_source_ts, _cdc_deleted = s._cdc_deleted,
  _cdc_issues = s._cdc_issues, _cdc_unchanged = s._cdc_unchanged, _cdc_merged_at = TIMESTAMP '2026-03-10T12:06:02.000000Z'
WHEN MATCHED THEN UPDATE SET _cdc_merged_at = TIMESTAMP '2026-03-10T12:06:02.000000Z'
WHEN NOT MATCHED AND s._cdc_is_kept THEN
  INSERT (`id`, _cdc_order_token, _cdc_source_ts, _cdc_deleted, _cdc_issues, _cdc_unchanged, _cdc_merged_at)
  VALUES (s.`id`, s._cdc_order_token, s._cdc_source_ts, s._cdc_deleted, s._cdc_issues, s._cdc_unchanged, TIMESTAMP '2026-03-10T12:06:02.000000Z');

MERGE INTO `acme`.`cdc`.`_cdc_tombstones_public_t` AS _cdc_t
USING (
SELECT r.`id`, _cdc_key, _cdc_order_token, _cdc_source_ts,
  _cdc_deleted AND NOT _cdc_purged AS _cdc_is_buried
FROM _cdc_batch AS r
) AS s
ON TO_JSON_STRING(STRUCT(_cdc_t.`id` AS f0)) = s._cdc_key
WHEN MATCHED AND NOT s._cdc_is_buried THEN DELETE
WHEN MATCHED AND _cdc_t._cdc_order_token <> s._cdc_order_token THEN UPDATE SET
  _cdc_order_token = s._cdc_order_token, _cdc_source_ts = s._cdc_source_ts, _cdc_merged_at = TIMESTAMP '2026-03-10T12:06:02.000000Z'
WHEN NOT MATCHED AND s._cdc_is_buried THEN
  INSERT (`id`, _cdc_order_token, _cdc_source_ts, _cdc_merged_at)
  VALUES (s.`id`, s._cdc_order_token, s._cdc_source_ts, TIMESTAMP '2026-03-10T12:06:02.000000Z');

UPDATE `acme`.`cdc`.`_cdc_state_public_t` SET has_tombstones = EXISTS (SELECT 1 FROM `acme`.`cdc`.`_cdc_tombstones_public_t`) WHERE TRUE;

COMMIT TRANSACTION;

SELECT
  COUNTIF(_cdc_is_live AND NOT _cdc_was_live) AS inserted,
  COUNTIF(_cdc_is_live AND _cdc_was_live AND _cdc_differs) AS updated,
  COUNTIF(_cdc_was_live AND NOT _cdc_is_live) AS deleted
FROM _cdc_batch;

-- ---------------------------------------------------------------------------

SELECT COALESCE(r._cdc_source, '') AS origin, SPLIT(_cdc_order_token, '.')[SAFE_ORDINAL(2)] AS place,
  MIN(COALESCE(_cdc_read_at, _cdc_source_ts)) AS read_at, MIN(_cdc_source_ts) AS made_at
FROM `acme`.`cdc`.`public_t__changes` AS r
WHERE _cdc_op = 't'
GROUP BY 1, 2, IF(_cdc_issues IS NULL, _cdc_source_ts, NULL)

-- ---------------------------------------------------------------------------

BEGIN TRANSACTION;

UPDATE `acme`.`cdc`.`_cdc_state_public_t`
SET runs = IF(runs = 1, runs + 1, ERROR('another run has merged this table')),
  format_version = 2,
  timeline = '{"mark":"evidence","boundaries":[],"snapshots":[],"samples":["1772323201000000 A1:A1:A1 s 1772323201000000 1772323201000000 kA1:A0:A0    ","1772323202000000 A2:A1:A2 s 1772323202000000 1772323202000000 kA2:A0:A0    [\\"db1\\",\\"shop\\",\\"public\\",\\"other\\"]","1772323203000000 A3:A1:A3 s 1772323203000000 1772323203000000 kA3:A0:A0    "]}',
  built_by = 'key ["id"]',
  built_as = 'current, history of all but null, removals (e07d48c32b71bad9e8d3a163f40f026e)',
  checkpoint = TIMESTAMP '2026-03-10T12:12:04.000000Z',
  last_run = TIMESTAMP '2026-03-10T12:12:04.000000Z',
  restamped_at = TIMESTAMP '2026-03-10T12:12:04.000000Z',
  seen_rows = 0,
  newest_row = TIMESTAMP '2026-03-10T12:06:03.000000Z',
  has_tombstones = TRUE,
  newest_truncate = ''
WHERE TRUE;

DELETE FROM `acme`.`cdc`.`_cdc_versions_public_t` WHERE _cdc_op = 't';

MERGE INTO `acme`.`cdc`.`_cdc_versions_public_t` AS _cdc_t
USING (
WITH
_cdc_streamed AS (
  SELECT r.`id`, r.`_cdc_source` AS `_cdc_shard`,
    _cdc_order_token, _cdc_source_ts, _cdc_deleted,
    IF(_cdc_deleted, NULL, r._cdc_issues) AS _cdc_issues,
    IF(_cdc_deleted, NULL, r._cdc_unchanged) AS _cdc_unchanged,
    CAST(NULL AS STRING) AS _cdc_partial,
    IF(_cdc_op = 't', 'truncate', TO_JSON_STRING(STRUCT(r.`id` AS f0))) AS _cdc_key, _cdc_op, _cdc_record_id, _cdc_ingested_at,
    COALESCE(r._cdc_source, '') AS _cdc_source
  FROM `acme`.`cdc`.`public_t__changes` AS r
  WHERE _cdc_revision <= 100001
    AND _cdc_op <> 't'
),
_cdc_before_snapshot AS (
  SELECT r.*,
    MAX(IF(ENDS_WITH(_cdc_order_token, 'r'), _cdc_order_token, NULL)) OVER (
      PARTITION BY _cdc_key ORDER BY RIGHT(_cdc_order_token, 14) ROWS UNBOUNDED PRECEDING) AS _cdc_snapshot,
    CASE
      WHEN _cdc_source = '' AND (_cdc_order_token < 'A0.A3:A1:A3.0.9999999999999r' AND NOT (ENDS_WITH(_cdc_order_token, 'w') AND RIGHT(_cdc_order_token, 14) > '9999999999999r')) THEN 'A0.A3:A1:A3.0.9999999999999r'
    END AS _cdc_removal
  FROM (
    SELECT r.`id`, _cdc_key, _cdc_deleted, _cdc_order_token, _cdc_ingested_at, _cdc_source
    FROM _cdc_streamed AS r
    WHERE _cdc_op <> 't'
    UNION ALL
    SELECT r.`id`, TO_JSON_STRING(STRUCT(r.`id` AS f0)), _cdc_deleted, _cdc_order_token, CAST(NULL AS TIMESTAMP), MAX(COALESCE(r._cdc_shard, '')) OVER (PARTITION BY r.`id`)
    FROM `acme`.`cdc`.`_cdc_versions_public_t` AS r
    WHERE _cdc_op <> 't'
  ) AS r
),
_cdc_changes AS (
  SELECT * FROM _cdc_streamed
  UNION ALL
  SELECT r.`id`, NULL,
    _cdc_removal, CASE _cdc_removal WHEN 'A0.A3:A1:A3.0.9999999999999r' THEN TIMESTAMP '2026-03-01T00:00:03.000000Z' END, TRUE, NULL, NULL, NULL,
    _cdc_key, 'd', NULL, _cdc_ingested_at, _cdc_source
  FROM (
    SELECT r.*
    FROM _cdc_before_snapshot AS r
    WHERE _cdc_removal IS NOT NULL
    QUALIFY ROW_NUMBER() OVER (PARTITION BY _cdc_key, _cdc_removal ORDER BY IF(ENDS_WITH(_cdc_order_token, 'w') AND _cdc_snapshot > _cdc_order_token,
      _cdc_snapshot || _cdc_order_token, _cdc_order_token) DESC) = 1 AND NOT _cdc_deleted
  ) AS r
),
_cdc_known AS (
  SELECT r.* EXCEPT (_cdc_ingested_at, _cdc_source), 2 AS _cdc_place
  FROM _cdc_changes AS r
  WHERE NOT _cdc_deleted
  UNION ALL
  SELECT r.`id`, r.`_cdc_shard`,
    _cdc_order_token, _cdc_source_ts, TRUE, NULL, NULL, NULL, _cdc_key, _cdc_op, _cdc_record_id, 2
  FROM _cdc_changes AS r
  WHERE _cdc_deleted
  UNION ALL
  SELECT r.`id`, r.`_cdc_shard`,
    _cdc_order_token, _cdc_source_ts, _cdc_deleted, _cdc_issues,
    _cdc_unchanged, NULL,
    IF(_cdc_op = 't', 'truncate', TO_JSON_STRING(STRUCT(r.`id` AS f0))), _cdc_op, _cdc_record_id, 1
  FROM `acme`.`cdc`.`_cdc_versions_public_t` AS r
),
_cdc_timed AS (
  SELECT r.*,
    MIN(IF(_cdc_issues IS NULL, NULL, _cdc_source_ts)) OVER (PARTITION BY _cdc_key, _cdc_op, SPLIT(_cdc_order_token, '.')[SAFE_ORDINAL(1)], SPLIT(_cdc_order_token, '.')[SAFE_ORDINAL(2)]) AS _cdc_first_read
  FROM _cdc_known AS r
),
_cdc_tokens AS (
  SELECT r.* EXCEPT (_cdc_first_read) REPLACE (
    IF(_cdc_issues IS NULL OR STARTS_WITH(SPLIT(_cdc_order_token, '.')[SAFE_ORDINAL(2)], ':'), _cdc_source_ts, _cdc_first_read) AS _cdc_source_ts)
  FROM _cdc_timed AS r
  WHERE TRUE
  QUALIFY ROW_NUMBER() OVER (PARTITION BY _cdc_key, _cdc_order_token ORDER BY _cdc_place DESC) = 1
),
_cdc_copies AS (
  SELECT r.*,
    ROW_NUMBER() OVER (
      PARTITION BY _cdc_key, _cdc_op, IF(STARTS_WITH(SPLIT(_cdc_order_token, '.')[SAFE_ORDINAL(2)], ':'), _cdc_record_id,
        SPLIT(_cdc_order_token, '.')[SAFE_ORDINAL(1)] || SPLIT(_cdc_order_token, '.')[SAFE_ORDINAL(2)] || TO_JSON_STRING(STRUCT(r.`id` AS f0, r.`_cdc_shard` AS f1)))
      ORDER BY _cdc_order_token DESC) > 1
      OR (SPLIT(_cdc_order_token, '.')[SAFE_ORDINAL(3)] = '0' AND COUNT(*) OVER (PARTITION BY _cdc_key, SPLIT(_cdc_order_token, '.')[SAFE_ORDINAL(1)] || '.' || SPLIT(_cdc_order_token, '.')[SAFE_ORDINAL(2)]) > 1) AS _cdc_repeat
  FROM _cdc_tokens AS r
),
_cdc_candidates AS (
  SELECT r.* EXCEPT (_cdc_repeat)
  FROM _cdc_copies AS r
  WHERE NOT _cdc_repeat
),
_cdc_snapshots AS (
  SELECT r.*,
    FALSE AS _cdc_purged,
    MAX(IF(ENDS_WITH(_cdc_order_token, 'r'), _cdc_order_token, NULL)) OVER (
      PARTITION BY _cdc_key ORDER BY RIGHT(_cdc_order_token, 14) ROWS UNBOUNDED PRECEDING) AS _cdc_snapshot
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
_cdc_following AS (
  SELECT r.*,
    LAG(_cdc_deleted, 1, FALSE) OVER (PARTITION BY _cdc_key ORDER BY _cdc_rank) AS _cdc_was_deleted,
    IF(_cdc_deleted, NULL, TO_JSON_STRING(STRUCT(r.`id` AS f0, r.`_cdc_shard` AS f1))) AS _cdc_tracked
  FROM _cdc_resolved AS r
),
_cdc_starts AS (
  SELECT r.* EXCEPT (_cdc_purged, _cdc_tracked, _cdc_was_deleted),
    MAX(IF(_cdc_was_deleted AND SPLIT(_cdc_order_token, '.')[SAFE_ORDINAL(3)] = '0', NULL, _cdc_source_ts)) OVER (PARTITION BY _cdc_key ORDER BY _cdc_rank ROWS UNBOUNDED PRECEDING) AS _cdc_valid_from,
    NOT _cdc_deleted AND _cdc_tracked IS DISTINCT FROM LAG(_cdc_tracked) OVER (PARTITION BY _cdc_key ORDER BY _cdc_rank) AS _cdc_changed
  FROM _cdc_following AS r
),
_cdc_intervals AS (
  SELECT r.*,
    LEAD(_cdc_valid_from) OVER (PARTITION BY _cdc_key ORDER BY _cdc_rank) AS _cdc_valid_to,
    MIN(IF(_cdc_changed OR _cdc_deleted, _cdc_valid_from, NULL)) OVER (
      PARTITION BY _cdc_key ORDER BY _cdc_rank DESC ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS _cdc_changed_until
  FROM _cdc_starts AS r
)
SELECT r.* EXCEPT (_cdc_rank), FALSE AS _cdc_repeat
FROM _cdc_intervals AS r
WHERE _cdc_op NOT IN ('cut', 't')
UNION ALL
SELECT r.* EXCEPT (_cdc_repeat), NULL, FALSE, NULL, NULL, TRUE
FROM _cdc_copies AS r
WHERE _cdc_repeat
) AS s
ON IF(_cdc_t._cdc_op = 't', 'truncate', TO_JSON_STRING(STRUCT(_cdc_t.`id` AS f0))) = s._cdc_key AND _cdc_t._cdc_order_token = s._cdc_order_token
WHEN MATCHED AND s._cdc_repeat THEN DELETE
WHEN MATCHED AND (
  _cdc_t._cdc_valid_from <> s._cdc_valid_from
  OR _cdc_t._cdc_source_ts <> s._cdc_source_ts
  OR _cdc_t._cdc_valid_to IS DISTINCT FROM s._cdc_valid_to
  OR _cdc_t._cdc_changed <> s._cdc_changed
  OR _cdc_t._cdc_changed_until IS DISTINCT FROM s._cdc_changed_until
  OR _cdc_t._cdc_unchanged IS DISTINCT FROM s._cdc_unchanged
) THEN UPDATE SET
  _cdc_issues = s._cdc_issues, _cdc_unchanged = s._cdc_unchanged, _cdc_valid_from = s._cdc_valid_from,
  _cdc_valid_to = s._cdc_valid_to, _cdc_changed = s._cdc_changed, _cdc_changed_until = s._cdc_changed_until,
  _cdc_source_ts = s._cdc_source_ts, _cdc_merged_at = TIMESTAMP '2026-03-10T12:12:04.000000Z'
WHEN MATCHED THEN UPDATE SET _cdc_merged_at = TIMESTAMP '2026-03-10T12:12:04.000000Z'
WHEN NOT MATCHED AND NOT s._cdc_repeat THEN
  INSERT (`id`, `_cdc_shard`, _cdc_op, _cdc_deleted, _cdc_order_token, _cdc_source_ts, _cdc_issues, _cdc_unchanged,
    _cdc_record_id, _cdc_valid_from, _cdc_valid_to, _cdc_changed, _cdc_changed_until, _cdc_merged_at)
  VALUES (s.`id`, s.`_cdc_shard`, s._cdc_op, s._cdc_deleted, s._cdc_order_token, s._cdc_source_ts, s._cdc_issues, s._cdc_unchanged,
    s._cdc_record_id, s._cdc_valid_from, s._cdc_valid_to, s._cdc_changed, s._cdc_changed_until, TIMESTAMP '2026-03-10T12:12:04.000000Z');

CREATE TEMP TABLE _cdc_batch AS
WITH
_cdc_streamed AS (
  SELECT r.`id`,
    _cdc_order_token, _cdc_source_ts, _cdc_deleted,
    IF(_cdc_deleted, NULL, r._cdc_issues) AS _cdc_issues,
    IF(_cdc_deleted, NULL, r._cdc_unchanged) AS _cdc_unchanged,
    CAST(NULL AS STRING) AS _cdc_partial,
    IF(_cdc_op = 't', 'truncate', TO_JSON_STRING(STRUCT(r.`id` AS f0))) AS _cdc_key, _cdc_op, _cdc_record_id, _cdc_ingested_at,
    COALESCE(r._cdc_source, '') AS _cdc_source
  FROM `acme`.`cdc`.`public_t__changes` AS r
  WHERE _cdc_revision <= 100001
    AND _cdc_op <> 't'
),
_cdc_before_snapshot AS (
  SELECT r.*,
    MAX(IF(ENDS_WITH(_cdc_order_token, 'r'), _cdc_order_token, NULL)) OVER (
      PARTITION BY _cdc_key ORDER BY RIGHT(_cdc_order_token, 14) ROWS UNBOUNDED PRECEDING) AS _cdc_snapshot,
    CASE
      WHEN _cdc_source = '' AND (_cdc_order_token < 'A0.A3:A1:A3.0.9999999999999r' AND NOT (ENDS_WITH(_cdc_order_token, 'w') AND RIGHT(_cdc_order_token, 14) > '9999999999999r')) THEN 'A0.A3:A1:A3.0.9999999999999r'
    END AS _cdc_removal
  FROM (
    SELECT r.`id`, _cdc_key, _cdc_deleted, _cdc_order_token, _cdc_ingested_at, _cdc_source
    FROM _cdc_streamed AS r
    WHERE _cdc_op <> 't'
  ) AS r
),
_cdc_changes AS (
  SELECT * FROM _cdc_streamed
  UNION ALL
  SELECT r.`id`,
    _cdc_removal, CASE _cdc_removal WHEN 'A0.A3:A1:A3.0.9999999999999r' THEN TIMESTAMP '2026-03-01T00:00:03.000000Z' END, TRUE, NULL, NULL, NULL,
    _cdc_key, 'd', NULL, _cdc_ingested_at, _cdc_source
  FROM (
    SELECT r.*
    FROM _cdc_before_snapshot AS r
    WHERE _cdc_removal IS NOT NULL
    QUALIFY ROW_NUMBER() OVER (PARTITION BY _cdc_key, _cdc_removal ORDER BY IF(ENDS_WITH(_cdc_order_token, 'w') AND _cdc_snapshot > _cdc_order_token,
      _cdc_snapshot || _cdc_order_token, _cdc_order_token) DESC) = 1 AND NOT _cdc_deleted
  ) AS r
),
_cdc_table AS (
  SELECT r.`id`,
    _cdc_order_token, _cdc_source_ts, _cdc_deleted, _cdc_issues, _cdc_unchanged FROM `acme`.`cdc`.`public_t` AS r
  WHERE TRUE
),
_cdc_held AS (
  SELECT r.* REPLACE (COALESCE(r._cdc_order_token, '0') AS _cdc_order_token, COALESCE(r._cdc_deleted, FALSE) AS _cdc_deleted,
    _cdc_issues AS _cdc_issues), TO_JSON_STRING(STRUCT(r.`id` AS f0)) AS _cdc_key
  FROM _cdc_table AS r
),
_cdc_deletes AS (
  SELECT r.`id`, _cdc_order_token, _cdc_source_ts, _cdc_key, 2 AS _cdc_place
  FROM _cdc_changes AS r
  WHERE _cdc_op <> 't' AND _cdc_deleted
  UNION ALL
  SELECT r.`id`, _cdc_order_token, _cdc_source_ts, _cdc_key, 1 FROM _cdc_held AS r WHERE _cdc_deleted
  UNION ALL
  SELECT r.`id`, _cdc_order_token, _cdc_source_ts, TO_JSON_STRING(STRUCT(r.`id` AS f0)), 1
  FROM `acme`.`cdc`.`_cdc_tombstones_public_t` AS r
),
_cdc_candidates AS (
  SELECT r.* EXCEPT (_cdc_ingested_at, _cdc_source), 2 AS _cdc_place
  FROM _cdc_changes AS r
  WHERE NOT _cdc_deleted
  UNION ALL
  SELECT r.`id`,
    _cdc_order_token, _cdc_source_ts, TRUE, NULL, NULL, NULL, _cdc_key, 'd', NULL, _cdc_place
  FROM _cdc_deletes AS r
  UNION ALL
  SELECT r.`id`,
    IF(_cdc_from = '@', _cdc_order_token, RTRIM(SUBSTR(_cdc_from, 2), '!')), _cdc_source_ts, ENDS_WITH(_cdc_from, '!'), _cdc_issues,
    IF(_cdc_is_donor, REPLACE(REPLACE(REPLACE(_cdc_unchanged || ';', _cdc_from || ';', '!;'), '@', '.'), '!', '@'), _cdc_unchanged),
    NULL, _cdc_key, IF(_cdc_is_donor, 'donor', 'u'), NULL, IF(_cdc_from = '@', 1, 0)
  FROM (
    SELECT r.*, _cdc_from, _cdc_from <> '@' AND NOT STARTS_WITH(_cdc_unchanged || ';', ';' || _cdc_from || ';') AS _cdc_is_donor
    FROM _cdc_held AS r CROSS JOIN UNNEST(ARRAY(SELECT DISTINCT _cdc_each FROM UNNEST(REGEXP_EXTRACT_ALL('@' || COALESCE(_cdc_unchanged, ''), '@[^;]*')) AS _cdc_each)) AS _cdc_from
  ) AS r
  WHERE NOT (_cdc_from = '@' AND _cdc_deleted)
),
_cdc_snapshots AS (
  SELECT r.*,
    _cdc_order_token < '' AS _cdc_purged,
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
)SELECT
  r.*,
  NOT (r._cdc_purged OR r._cdc_deleted) AS _cdc_is_live,
  h._cdc_key IS NOT NULL AS _cdc_was_held,
  COALESCE(NOT h._cdc_deleted, FALSE) AS _cdc_was_live,
  NOT r._cdc_purged AND NOT r._cdc_deleted AS _cdc_is_kept,
  r._cdc_order_token IS DISTINCT FROM h._cdc_order_token
    OR r._cdc_unchanged IS DISTINCT FROM h._cdc_unchanged AS _cdc_differs
FROM _cdc_winners AS r
LEFT JOIN _cdc_held AS h ON h._cdc_key = r._cdc_key;

MERGE INTO `acme`.`cdc`.`public_t` AS _cdc_t
USING _cdc_batch AS s
ON TO_JSON_STRING(STRUCT(_cdc_t.`id` AS f0)) = s._cdc_key
WHEN MATCHED AND NOT s._cdc_is_kept THEN DELETE
WHEN MATCHED AND s._cdc_differs AND s._cdc_is_held THEN UPDATE SET
  _cdc_order_token = s._cdc_order_token, _cdc_source_ts = s._cdc_source_ts, _cdc_deleted = s._cdc_deleted,
  _cdc_issues = s._cdc_issues, _cdc_unchanged = s._cdc_unchanged, _cdc_merged_at = TIMESTAMP '2026-03-10T12:12:04.000000Z'
WHEN MATCHED AND s._cdc_differs THEN UPDATE SET
  _cdc_order_token = s._cdc_order_token, _cdc_source_ts = s._cdc_source_ts, _cdc_deleted = s._cdc_deleted,
  _cdc_issues = s._cdc_issues, _cdc_unchanged = s._cdc_unchanged, _cdc_merged_at = TIMESTAMP '2026-03-10T12:12:04.000000Z'
WHEN MATCHED THEN UPDATE SET _cdc_merged_at = TIMESTAMP '2026-03-10T12:12:04.000000Z'
WHEN NOT MATCHED AND s._cdc_is_kept THEN
  INSERT (`id`, _cdc_order_token, _cdc_source_ts, _cdc_deleted, _cdc_issues, _cdc_unchanged, _cdc_merged_at)
  VALUES (s.`id`, s._cdc_order_token, s._cdc_source_ts, s._cdc_deleted, s._cdc_issues, s._cdc_unchanged, TIMESTAMP '2026-03-10T12:12:04.000000Z');

MERGE INTO `acme`.`cdc`.`_cdc_tombstones_public_t` AS _cdc_t
USING (
SELECT r.`id`, _cdc_key, _cdc_order_token, _cdc_source_ts,
  _cdc_deleted AND NOT _cdc_purged AS _cdc_is_buried
FROM _cdc_batch AS r
) AS s
ON TO_JSON_STRING(STRUCT(_cdc_t.`id` AS f0)) = s._cdc_key
WHEN MATCHED AND NOT s._cdc_is_buried THEN DELETE
WHEN MATCHED AND _cdc_t._cdc_order_token <> s._cdc_order_token THEN UPDATE SET
  _cdc_order_token = s._cdc_order_token, _cdc_source_ts = s._cdc_source_ts, _cdc_merged_at = TIMESTAMP '2026-03-10T12:12:04.000000Z'
WHEN NOT MATCHED AND s._cdc_is_buried THEN
  INSERT (`id`, _cdc_order_token, _cdc_source_ts, _cdc_merged_at)
  VALUES (s.`id`, s._cdc_order_token, s._cdc_source_ts, TIMESTAMP '2026-03-10T12:12:04.000000Z');

UPDATE `acme`.`cdc`.`_cdc_state_public_t` SET has_tombstones = EXISTS (SELECT 1 FROM `acme`.`cdc`.`_cdc_tombstones_public_t`) WHERE TRUE;

COMMIT TRANSACTION;

SELECT
  COUNTIF(_cdc_is_live AND NOT _cdc_was_live) AS inserted,
  COUNTIF(_cdc_is_live AND _cdc_was_live AND _cdc_differs) AS updated,
  COUNTIF(_cdc_was_live AND NOT _cdc_is_live) AS deleted
FROM _cdc_batch;
