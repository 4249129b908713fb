SELECT tail.*
FROM (
  SELECT
    CURRENT_TIMESTAMP() AS read_at,
    COUNTIF(_cdc_op <> 'l' OR _cdc_ingested_at < TIMESTAMP '1970-01-01T00:00:00.000000Z') AS tail_rows,
    MIN(IF(_cdc_op <> 'l' AND _cdc_ingested_at >= TIMESTAMP '1970-01-01T00:00:00.000000Z', _cdc_ingested_at, NULL)) AS oldest_new,
    COUNT(_cdc_issues) AS issues,
    MAX(IF(_cdc_op <> 'l', _cdc_ingested_at, NULL)) AS newest_change
  FROM `acme`.`cdc`.`public_t__changes`
  WHERE _cdc_ingested_at >= TIMESTAMP '1970-01-01T00:00:00.000000Z'
) AS tail

-- ---------------------------------------------------------------------------

SELECT COUNT(*) AS unlogged
FROM `acme`.`cdc`.`public_t` AS r
CROSS JOIN (SELECT MIN(_cdc_order_token) AS _cdc_first FROM `acme`.`cdc`.`public_t__changes` WHERE _cdc_op <> 'l') AS l
WHERE r._cdc_order_token IS NOT NULL AND (r._cdc_order_token >= l._cdc_first) IS NOT TRUE

-- ---------------------------------------------------------------------------

SELECT COUNT(*) AS unlogged
FROM `acme`.`cdc`.`_cdc_tombstones_public_t` AS r
CROSS JOIN (SELECT MIN(_cdc_order_token) AS _cdc_first FROM `acme`.`cdc`.`public_t__changes` WHERE _cdc_op <> 'l') AS l
WHERE r._cdc_order_token IS NOT NULL AND (r._cdc_order_token >= l._cdc_first) IS NOT TRUE

-- ---------------------------------------------------------------------------

SELECT COUNT(*) AS unlogged
FROM `acme`.`cdc`.`_cdc_versions_public_t` AS r
CROSS JOIN (SELECT MIN(_cdc_order_token) AS _cdc_first FROM `acme`.`cdc`.`public_t__changes` WHERE _cdc_op <> 'l') AS l
WHERE r._cdc_order_token IS NOT NULL AND (r._cdc_order_token >= l._cdc_first) IS NOT TRUE

-- ---------------------------------------------------------------------------

BEGIN TRANSACTION;

UPDATE `acme`.`cdc`.`_cdc_state_public_t`
SET runs = IF(runs = 0, runs + 1, ERROR('another run has merged this table')),
  format_version = 2,
  timeline = '',
  built_by = 'key ["id"]',
  built_as = 'current, history of all but null',
  checkpoint = TIMESTAMP '2026-03-10T12:00:02.000000Z',
  last_run = TIMESTAMP '2026-03-10T12:00:02.000000Z',
  seen_rows = 1,
  newest_row = TIMESTAMP '2026-03-10T12:00:01.000000Z',
  has_tombstones = TRUE,
  newest_truncate = ''
WHERE TRUE;

DELETE FROM `acme`.`cdc`.`public_t` AS r WHERE _cdc_order_token IS NOT NULL;

DELETE FROM `acme`.`cdc`.`_cdc_tombstones_public_t` AS r WHERE _cdc_order_token IS NOT NULL;

DELETE FROM `acme`.`cdc`.`_cdc_versions_public_t` AS r WHERE _cdc_order_token IS NOT NULL;

MERGE INTO `acme`.`cdc`.`_cdc_versions_public_t` AS _cdc_t
USING (
WITH
_cdc_changes AS (
  SELECT r.`id`, r.`v`,
    _cdc_order_token, _cdc_source_ts, _cdc_deleted,
    IF(_cdc_deleted, NULL, r._cdc_issues) AS _cdc_issues,
    IF(_cdc_deleted, NULL, r._cdc_unchanged) AS _cdc_unchanged,
    CAST(NULL AS STRING) AS _cdc_partial,
    IF(_cdc_op = 't', 'truncate', TO_JSON_STRING(STRUCT(r.`id` AS f0))) AS _cdc_key, _cdc_op, _cdc_record_id, _cdc_ingested_at,
    '' AS _cdc_source
  FROM `acme`.`cdc`.`public_t__changes` AS r
  WHERE _cdc_revision <= 8
    AND _cdc_op <> 't'
),
_cdc_known AS (
  SELECT r.* EXCEPT (_cdc_ingested_at, _cdc_source), 2 AS _cdc_place
  FROM _cdc_changes AS r
  WHERE NOT _cdc_deleted
  UNION ALL
  SELECT r.`id`, NULL,
    _cdc_order_token, _cdc_source_ts, TRUE, NULL, NULL, NULL, _cdc_key, _cdc_op, _cdc_record_id, 2
  FROM _cdc_changes AS r
  WHERE _cdc_deleted
  UNION ALL
  SELECT r.`id`, r.`v`,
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
        SPLIT(_cdc_order_token, '.')[SAFE_ORDINAL(1)] || SPLIT(_cdc_order_token, '.')[SAFE_ORDINAL(2)] || TO_JSON_STRING(STRUCT(r.`id` AS f0, r.`v` AS f1)))
      ORDER BY _cdc_order_token DESC) > 1 AS _cdc_repeat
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
    IF(_cdc_deleted, NULL, TO_JSON_STRING(STRUCT(r.`id` AS f0, r.`v` AS f1))) AS _cdc_tracked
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
  _cdc_source_ts = s._cdc_source_ts, _cdc_merged_at = TIMESTAMP '2026-03-10T12:00:02.000000Z'
WHEN MATCHED THEN UPDATE SET _cdc_merged_at = TIMESTAMP '2026-03-10T12:00:02.000000Z'
WHEN NOT MATCHED AND NOT s._cdc_repeat THEN
  INSERT (`id`, `v`, _cdc_op, _cdc_deleted, _cdc_order_token, _cdc_source_ts, _cdc_issues, _cdc_unchanged,
    _cdc_record_id, _cdc_valid_from, _cdc_valid_to, _cdc_changed, _cdc_changed_until, _cdc_merged_at)
  VALUES (s.`id`, s.`v`, s._cdc_op, s._cdc_deleted, s._cdc_order_token, s._cdc_source_ts, s._cdc_issues, s._cdc_unchanged,
    s._cdc_record_id, s._cdc_valid_from, s._cdc_valid_to, s._cdc_changed, s._cdc_changed_until, TIMESTAMP '2026-03-10T12:00:02.000000Z');

CREATE TEMP TABLE _cdc_batch AS
WITH
_cdc_changes AS (
  SELECT r.`id`, r.`v`,
    _cdc_order_token, _cdc_source_ts, _cdc_deleted,
    IF(_cdc_deleted, NULL, r._cdc_issues) AS _cdc_issues,
    IF(_cdc_deleted, NULL, r._cdc_unchanged) AS _cdc_unchanged,
    CAST(NULL AS STRING) AS _cdc_partial,
    IF(_cdc_op = 't', 'truncate', TO_JSON_STRING(STRUCT(r.`id` AS f0))) AS _cdc_key, _cdc_op, _cdc_record_id, _cdc_ingested_at,
    '' AS _cdc_source
  FROM `acme`.`cdc`.`public_t__changes` AS r
  WHERE _cdc_revision <= 8
    AND _cdc_op <> 't'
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
  SELECT r.`id`, NULL,
    _cdc_order_token, _cdc_source_ts, TRUE, NULL, NULL, NULL, _cdc_key, 'd', NULL, _cdc_place
  FROM _cdc_deletes AS r
  UNION ALL
  SELECT r.`id`, NULL,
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
  _cdc_issues = s._cdc_issues, _cdc_unchanged = s._cdc_unchanged, _cdc_merged_at = TIMESTAMP '2026-03-10T12:00:02.000000Z'
WHEN MATCHED AND s._cdc_differs THEN UPDATE SET
  `v` = s.`v`,
  _cdc_order_token = s._cdc_order_token, _cdc_source_ts = s._cdc_source_ts, _cdc_deleted = s._cdc_deleted,
  _cdc_issues = s._cdc_issues, _cdc_unchanged = s._cdc_unchanged, _cdc_merged_at = TIMESTAMP '2026-03-10T12:00:02.000000Z'
WHEN MATCHED THEN UPDATE SET _cdc_merged_at = TIMESTAMP '2026-03-10T12:00:02.000000Z'
WHEN NOT MATCHED AND s._cdc_is_kept THEN
  INSERT (`id`, `v`, _cdc_order_token, _cdc_source_ts, _cdc_deleted, _cdc_issues, _cdc_unchanged, _cdc_merged_at)
  VALUES (s.`id`, s.`v`, s._cdc_order_token, s._cdc_source_ts, s._cdc_deleted, s._cdc_issues, s._cdc_unchanged, TIMESTAMP '2026-03-10T12:00:02.000000Z');

MERGE INTO `acme`.`cdc`.`_cdc_tombstones_public_t` AS _cdc_t
USING (
SELECT r.`id`, _cdc_key, _cdc_order_token, _cdc_source_ts,
  _cdc_deleted AND NOT _cdc_purged AS _cdc_is_buried
FROM _cdc_batch AS r
) AS s
ON TO_JSON_STRING(STRUCT(_cdc_t.`id` AS f0)) = s._cdc_key
WHEN MATCHED AND NOT s._cdc_is_buried THEN DELETE
WHEN MATCHED AND _cdc_t._cdc_order_token <> s._cdc_order_token THEN UPDATE SET
  _cdc_order_token = s._cdc_order_token, _cdc_source_ts = s._cdc_source_ts, _cdc_merged_at = TIMESTAMP '2026-03-10T12:00:02.000000Z'
WHEN NOT MATCHED AND s._cdc_is_buried THEN
  INSERT (`id`, _cdc_order_token, _cdc_source_ts, _cdc_merged_at)
  VALUES (s.`id`, s._cdc_order_token, s._cdc_source_ts, TIMESTAMP '2026-03-10T12:00:02.000000Z');

UPDATE `acme`.`cdc`.`_cdc_state_public_t` SET has_tombstones = EXISTS (SELECT 1 FROM `acme`.`cdc`.`_cdc_tombstones_public_t`) WHERE TRUE;

COMMIT TRANSACTION;

SELECT
  COUNTIF(_cdc_is_live AND NOT _cdc_was_live) AS inserted,
  COUNTIF(_cdc_is_live AND _cdc_was_live AND _cdc_differs) AS updated,
  COUNTIF(_cdc_was_live AND NOT _cdc_is_live) AS deleted
FROM _cdc_batch;

-- ---------------------------------------------------------------------------

WITH
_cdc_day AS (SELECT * FROM `acme`.`cdc`.`_cdc_runs` WHERE _cdc_ingested_at >= TIMESTAMP_ADD(CURRENT_TIMESTAMP(), INTERVAL -86400000000 MICROSECOND)),
_cdc_last AS (
  SELECT * FROM _cdc_day
  WHERE TRUE
  QUALIFY ROW_NUMBER() OVER (PARTITION BY table_name ORDER BY _cdc_ingested_at DESC) = 1
),
_cdc_sums AS (SELECT table_name, SUM(bytes_billed) AS day_bytes FROM _cdc_day GROUP BY table_name)
SELECT r._cdc_ingested_at AS last_run, r.outcome, r.bytes_billed, r.error, s.*
FROM _cdc_last AS r
JOIN _cdc_sums AS s ON s.table_name = r.table_name

-- ---------------------------------------------------------------------------

SELECT tail.*, held.*
FROM (
  SELECT
    CURRENT_TIMESTAMP() AS read_at,
    COUNTIF(_cdc_op <> 'l' OR _cdc_ingested_at < TIMESTAMP '2026-03-10T12:00:02.000000Z') AS tail_rows,
    MIN(IF(_cdc_op <> 'l' AND _cdc_ingested_at >= TIMESTAMP '2026-03-10T12:00:02.000000Z', _cdc_ingested_at, NULL)) AS oldest_new,
    MAX(IF(_cdc_op <> 'l', _cdc_ingested_at, NULL)) AS newest_change
  FROM `acme`.`cdc`.`public_t__changes`
  WHERE _cdc_ingested_at >= TIMESTAMP '2026-03-10T11:55:02.000000Z'
) AS tail
CROSS JOIN (
  SELECT COUNTIF(_cdc_deleted IS NOT TRUE) AS live_rows, COUNT(_cdc_issues) AS issues
  FROM `acme`.`cdc`.`public_t`
) AS held

-- ---------------------------------------------------------------------------

WITH
_cdc_changes AS (
  SELECT r.`id`, r.`v`,
    _cdc_order_token, _cdc_source_ts, _cdc_deleted,
    IF(_cdc_deleted, NULL, r._cdc_issues) AS _cdc_issues,
    IF(_cdc_deleted, NULL, r._cdc_unchanged) AS _cdc_unchanged,
    CAST(NULL AS STRING) AS _cdc_partial,
    IF(_cdc_op = 't', 'truncate', TO_JSON_STRING(STRUCT(r.`id` AS f0))) AS _cdc_key, _cdc_op, _cdc_record_id, _cdc_ingested_at,
    '' AS _cdc_source
  FROM `acme`.`cdc`.`public_t__changes` AS r
  WHERE _cdc_revision <= 9223372036854775807
),
_cdc_truncation AS (
  SELECT MAX(_cdc_order_token) AS _cdc_order_token
  FROM (
    SELECT _cdc_order_token FROM _cdc_changes WHERE _cdc_op = 't'
    UNION ALL SELECT ''
  )
),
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
  SELECT r.`id`, NULL,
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
),
_cdc_shaped AS (SELECT r.`id` AS `id`, r.`v` AS `v`, r.`_cdc_order_token` AS `_cdc_order_token`, r.`_cdc_source_ts` AS `_cdc_source_ts`, r.`_cdc_deleted` AS `_cdc_deleted`, r.`_cdc_issues` AS `_cdc_issues`, r.`_cdc_unchanged` AS `_cdc_unchanged`, r.`_cdc_merged_at` AS `_cdc_merged_at` FROM `acme`.`cdc`.`public_t` AS r),
_cdc_stored AS (SELECT r.*, TO_JSON_STRING(STRUCT(r.`id` AS f0)) AS _cdc_key, REPLACE(TO_JSON_STRING(STRUCT(r.`id` AS f0, r.`v` AS f1, r._cdc_deleted AS f2)), '[]', 'null') AS _cdc_values FROM _cdc_shaped AS r),
_cdc_tail AS (
  SELECT COUNT(*) AS _cdc_rows, MIN(IF(_cdc_op = 'l', _cdc_source_ts, NULL)) AS _cdc_late
  FROM `acme`.`cdc`.`public_t__changes`
  WHERE _cdc_ingested_at >= TIMESTAMP '2026-03-10T11:55:02.000000Z'
),
_cdc_unmerged AS (
  SELECT IF(_cdc_rows = 1, NULL, IF(_cdc_late < TIMESTAMP '2026-03-10T11:55:02.000000Z', _cdc_late, TIMESTAMP '2026-03-10T11:55:02.000000Z')) AS _cdc_since
  FROM _cdc_tail
),
_cdc_logged AS (
  SELECT r.*, REPLACE(TO_JSON_STRING(STRUCT(r.`id` AS f0, r.`v` AS f1, r._cdc_deleted AS f2)), '[]', 'null') AS _cdc_values, NOT _cdc_purged AND NOT _cdc_deleted AS _cdc_is_kept
  FROM _cdc_winners AS r
),
_cdc_waiting AS (
  SELECT DISTINCT _cdc_key FROM _cdc_changes CROSS JOIN _cdc_unmerged WHERE _cdc_ingested_at >= _cdc_since
),
_cdc_faults AS (
  SELECT r.`id`, _cdc_key, 'duplicate-key' AS _cdc_fault
  FROM _cdc_stored AS r
  WHERE TRUE
  QUALIFY COUNT(*) OVER (PARTITION BY _cdc_key) > 1
  UNION ALL
  SELECT IF(h._cdc_key IS NULL, l.`id`, h.`id`), COALESCE(h._cdc_key, l._cdc_key),
    CASE
      WHEN l._cdc_is_kept AND h._cdc_order_token = l._cdc_order_token AND h._cdc_unchanged IS NOT DISTINCT FROM l._cdc_unchanged
        THEN IF(h._cdc_values = l._cdc_values, NULL, 'different-row')
      WHEN w._cdc_key IS NOT NULL OR cut._cdc_is_waiting THEN NULL
      WHEN l._cdc_key IS NULL THEN IF(h._cdc_order_token IS NULL, NULL, 'extra-row')
      WHEN NOT l._cdc_is_kept THEN IF(h._cdc_key IS NULL, NULL, 'extra-row')
      WHEN h._cdc_key IS NULL THEN 'missing-row'
      WHEN h._cdc_order_token IS DISTINCT FROM l._cdc_order_token OR h._cdc_values <> l._cdc_values THEN 'different-row'
    END
  FROM _cdc_stored AS h
  FULL JOIN _cdc_logged AS l ON l._cdc_key = h._cdc_key
  LEFT JOIN _cdc_waiting AS w ON w._cdc_key = COALESCE(h._cdc_key, l._cdc_key)
  CROSS JOIN (SELECT COUNT(*) > 0 AS _cdc_is_waiting FROM _cdc_waiting WHERE _cdc_key = 'truncate') AS cut
)
SELECT r.`id`, _cdc_fault, COUNT(*) OVER (PARTITION BY _cdc_fault) AS _cdc_count
FROM (
  SELECT * FROM _cdc_faults
  WHERE _cdc_fault IS NOT NULL
  QUALIFY ROW_NUMBER() OVER (PARTITION BY _cdc_fault, _cdc_key) = 1
) AS r
WHERE TRUE
QUALIFY ROW_NUMBER() OVER (PARTITION BY _cdc_fault ORDER BY _cdc_key) <= 5
ORDER BY _cdc_fault, _cdc_key

-- ---------------------------------------------------------------------------

WITH
_cdc_spans AS (
  SELECT r.`id`, TO_JSON_STRING(STRUCT(r.`id` AS f0)) AS _cdc_key, _cdc_valid_from,
    COALESCE(_cdc_changed_until, TIMESTAMP '9999-12-31T23:59:59.999999Z') AS _cdc_end
  FROM `acme`.`cdc`.`_cdc_versions_public_t` AS r
  WHERE _cdc_changed
),
_cdc_faults AS (
  SELECT r.*, 'overlapping-history' AS _cdc_fault
  FROM _cdc_spans AS r
  WHERE TRUE
  QUALIFY _cdc_valid_from < MAX(_cdc_end) OVER (
    PARTITION BY _cdc_key ORDER BY _cdc_valid_from, _cdc_end ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)
)
SELECT r.`id`, _cdc_fault, COUNT(*) OVER (PARTITION BY _cdc_fault) AS _cdc_count
FROM (
  SELECT * FROM _cdc_faults
  WHERE _cdc_fault IS NOT NULL
  QUALIFY ROW_NUMBER() OVER (PARTITION BY _cdc_fault, _cdc_key) = 1
) AS r
WHERE TRUE
QUALIFY ROW_NUMBER() OVER (PARTITION BY _cdc_fault ORDER BY _cdc_key) <= 5
ORDER BY _cdc_fault, _cdc_key

-- ---------------------------------------------------------------------------

WITH
_cdc_changes AS (
  SELECT r.`id`, r.`v`,
    _cdc_order_token, _cdc_source_ts, _cdc_deleted,
    IF(_cdc_deleted, NULL, r._cdc_issues) AS _cdc_issues,
    IF(_cdc_deleted, NULL, r._cdc_unchanged) AS _cdc_unchanged,
    CAST(NULL AS STRING) AS _cdc_partial,
    IF(_cdc_op = 't', 'truncate', TO_JSON_STRING(STRUCT(r.`id` AS f0))) AS _cdc_key, _cdc_op, _cdc_record_id, _cdc_ingested_at,
    '' AS _cdc_source
  FROM `acme`.`cdc`.`public_t__changes` AS r
  WHERE _cdc_revision <= 9223372036854775807
),
_cdc_truncation AS (
  SELECT MAX(_cdc_order_token) AS _cdc_order_token
  FROM (
    SELECT _cdc_order_token FROM _cdc_changes WHERE _cdc_op = 't'
    UNION ALL SELECT ''
  )
),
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
  SELECT r.`id`, NULL,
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
),
_cdc_shaped AS (SELECT r.`id` AS `id`, r.`v` AS `v`, r.`_cdc_order_token` AS `_cdc_order_token`, r.`_cdc_source_ts` AS `_cdc_source_ts`, r.`_cdc_deleted` AS `_cdc_deleted`, r.`_cdc_issues` AS `_cdc_issues`, r.`_cdc_unchanged` AS `_cdc_unchanged`, r.`_cdc_merged_at` AS `_cdc_merged_at` FROM `acme`.`cdc`.`public_t` AS r),
_cdc_stored AS (SELECT r.*, TO_JSON_STRING(STRUCT(r.`id` AS f0)) AS _cdc_key, REPLACE(TO_JSON_STRING(STRUCT(r.`id` AS f0, r.`v` AS f1, r._cdc_deleted AS f2)), '[]', 'null') AS _cdc_values FROM _cdc_shaped AS r),
_cdc_tail AS (
  SELECT COUNT(*) AS _cdc_rows, MIN(IF(_cdc_op = 'l', _cdc_source_ts, NULL)) AS _cdc_late
  FROM `acme`.`cdc`.`public_t__changes`
  WHERE _cdc_ingested_at >= TIMESTAMP '2026-03-10T11:55:02.000000Z'
),
_cdc_unmerged AS (
  SELECT IF(_cdc_rows = 1, NULL, IF(_cdc_late < TIMESTAMP '2026-03-10T11:55:02.000000Z', _cdc_late, TIMESTAMP '2026-03-10T11:55:02.000000Z')) AS _cdc_since
  FROM _cdc_tail
),
_cdc_logged AS (
  SELECT r.*, REPLACE(TO_JSON_STRING(STRUCT(r.`id` AS f0, r.`v` AS f1, r._cdc_deleted AS f2)), '[]', 'null') AS _cdc_values, NOT _cdc_purged AND NOT _cdc_deleted AS _cdc_is_kept
  FROM _cdc_winners AS r
),
_cdc_waiting AS (
  SELECT DISTINCT _cdc_key FROM _cdc_changes CROSS JOIN _cdc_unmerged WHERE _cdc_ingested_at >= _cdc_since
),
_cdc_faults AS (
  SELECT r.`id`, _cdc_key, 'duplicate-key' AS _cdc_fault
  FROM _cdc_stored AS r
  WHERE TRUE
  QUALIFY COUNT(*) OVER (PARTITION BY _cdc_key) > 1
  UNION ALL
  SELECT IF(h._cdc_key IS NULL, l.`id`, h.`id`), COALESCE(h._cdc_key, l._cdc_key),
    CASE
      WHEN l._cdc_is_kept AND h._cdc_order_token = l._cdc_order_token AND h._cdc_unchanged IS NOT DISTINCT FROM l._cdc_unchanged
        THEN IF(h._cdc_values = l._cdc_values, NULL, 'different-row')
      WHEN w._cdc_key IS NOT NULL OR cut._cdc_is_waiting THEN NULL
      WHEN l._cdc_key IS NULL THEN NULL
      WHEN l._cdc_order_token <= GREATEST(COALESCE(h._cdc_order_token, ''), COALESCE(d._cdc_order_token, ''), '') THEN NULL
      WHEN NOT l._cdc_is_kept THEN IF(h._cdc_key IS NULL, NULL, 'extra-row')
      WHEN h._cdc_key IS NULL THEN 'missing-row'
      WHEN h._cdc_order_token IS DISTINCT FROM l._cdc_order_token OR h._cdc_values <> l._cdc_values THEN 'different-row'
    END
  FROM _cdc_stored AS h
  FULL JOIN _cdc_logged AS l ON l._cdc_key = h._cdc_key
  LEFT JOIN _cdc_waiting AS w ON w._cdc_key = COALESCE(h._cdc_key, l._cdc_key)
  LEFT JOIN (SELECT TO_JSON_STRING(STRUCT(r.`id` AS f0)) AS _cdc_key, _cdc_order_token FROM `acme`.`cdc`.`_cdc_tombstones_public_t` AS r) AS d ON d._cdc_key = l._cdc_key
  CROSS JOIN (SELECT COUNT(*) > 0 AS _cdc_is_waiting FROM _cdc_waiting WHERE _cdc_key = 'truncate') AS cut
)
SELECT r.`id`, _cdc_fault, COUNT(*) OVER (PARTITION BY _cdc_fault) AS _cdc_count
FROM (
  SELECT * FROM _cdc_faults
  WHERE _cdc_fault IS NOT NULL
  QUALIFY ROW_NUMBER() OVER (PARTITION BY _cdc_fault, _cdc_key) = 1
) AS r
WHERE TRUE
QUALIFY ROW_NUMBER() OVER (PARTITION BY _cdc_fault ORDER BY _cdc_key) <= 5
ORDER BY _cdc_fault, _cdc_key

-- ---------------------------------------------------------------------------

WITH
_cdc_spans AS (
  SELECT r.`id`, TO_JSON_STRING(STRUCT(r.`id` AS f0)) AS _cdc_key, _cdc_valid_from,
    COALESCE(_cdc_valid_to, TIMESTAMP '9999-12-31T23:59:59.999999Z') AS _cdc_end
  FROM `acme`.`cdc`.`_cdc_versions_public_t` AS r
  WHERE NOT _cdc_deleted
),
_cdc_faults AS (
  SELECT r.*, 'overlapping-history' AS _cdc_fault
  FROM _cdc_spans AS r
  WHERE TRUE
  QUALIFY _cdc_valid_from < MAX(_cdc_end) OVER (
    PARTITION BY _cdc_key ORDER BY _cdc_valid_from, _cdc_end ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)
)
SELECT r.`id`, _cdc_fault, COUNT(*) OVER (PARTITION BY _cdc_fault) AS _cdc_count
FROM (
  SELECT * FROM _cdc_faults
  WHERE _cdc_fault IS NOT NULL
  QUALIFY ROW_NUMBER() OVER (PARTITION BY _cdc_fault, _cdc_key) = 1
) AS r
WHERE TRUE
QUALIFY ROW_NUMBER() OVER (PARTITION BY _cdc_fault ORDER BY _cdc_key) <= 5
ORDER BY _cdc_fault, _cdc_key
