CREATE TABLE IF NOT EXISTS `acme`.`cdc`.`_cdc_state_s_t` AS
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
  COUNT(_cdc_move) AS moves,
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
  MAX(IF(_cdc_op = 't', _cdc_order_token, NULL)) AS newest_truncate
FROM `acme`.`cdc`.`s_t__changes` AS r

-- ---------------------------------------------------------------------------

CREATE OR REPLACE TABLE FUNCTION `acme`.`cdc`.`s_t__as_of`(_cdc_instant TIMESTAMP) AS (
SELECT * FROM `acme`.`cdc`.`s_t__history`
WHERE _cdc_valid_from <= _cdc_instant AND (_cdc_valid_to IS NULL OR _cdc_instant < _cdc_valid_to))

-- ---------------------------------------------------------------------------

BEGIN TRANSACTION;

UPDATE `acme`.`cdc`.`_cdc_state_s_t`
SET runs = IF(runs = 0, runs + 1, ERROR('another run has merged this table')),
  format_version = 2,
  timeline = '',
  built_by = 'key ["id"]',
  built_as = 'current, history of all but null, partial updates of 2 columns',
  checkpoint = TIMESTAMP '2026-03-10T12:06:02.000000Z',
  last_run = TIMESTAMP '2026-03-10T12:06:02.000000Z',
  seen_rows = 0,
  newest_row = TIMESTAMP '2026-03-10T12:00:01.000000Z',
  has_tombstones = TRUE,
  newest_truncate = ''
WHERE TRUE;

MERGE INTO `acme`.`cdc`.`_cdc_versions_s_t` AS _cdc_t
USING (
WITH
_cdc_changes AS (
  SELECT r.`id`, r.`v`,
    _cdc_order_token, _cdc_source_ts, _cdc_deleted,
    IF(_cdc_deleted, NULL, r._cdc_issues) AS _cdc_issues,
    CASE
      WHEN _cdc_deleted THEN NULL
      WHEN STARTS_WITH(r._cdc_unchanged, '*') THEN CONCAT('',
  IF(STRPOS(r._cdc_unchanged, ';v@') > 0, '', ';v@'))
      ELSE r._cdc_unchanged
    END AS _cdc_unchanged,
    IF(NOT _cdc_deleted AND STARTS_WITH(r._cdc_unchanged, '*'), r._cdc_unchanged, NULL) AS _cdc_partial,
    IF(_cdc_op = 't', 'truncate', TO_JSON_STRING(STRUCT(r.`id` AS f0))) AS _cdc_key, _cdc_op, _cdc_record_id, _cdc_ingested_at,
    '' AS _cdc_source
  FROM `acme`.`cdc`.`s_t__changes` AS r
  WHERE _cdc_revision <= 100000
    AND _cdc_op <> 't'
),
_cdc_known AS (
  SELECT r.* EXCEPT (_cdc_ingested_at, _cdc_source), COALESCE(UNIX_MICROS(_cdc_ingested_at), 2) AS _cdc_place
  FROM _cdc_changes AS r
  WHERE NOT _cdc_deleted
  UNION ALL
  SELECT r.`id`, NULL,
    _cdc_order_token, _cdc_source_ts, TRUE, NULL, NULL, NULL, _cdc_key, _cdc_op, _cdc_record_id, COALESCE(UNIX_MICROS(_cdc_ingested_at), 2)
  FROM _cdc_changes AS r
  WHERE _cdc_deleted
  UNION ALL
  SELECT r.`id`, r.`v`,
    _cdc_order_token, _cdc_source_ts, _cdc_deleted, NULLIF(REGEXP_REPLACE(_cdc_issues, '(^|\\n)no earlier value .*', ''), ''),
    IF(_cdc_partial IS NULL, _cdc_unchanged, CONCAT('',
  IF(STRPOS(_cdc_partial, ';v@') > 0, '', ';v@'))), _cdc_partial,
    IF(_cdc_op = 't', 'truncate', TO_JSON_STRING(STRUCT(r.`id` AS f0))), _cdc_op, _cdc_record_id, 1
  FROM `acme`.`cdc`.`_cdc_versions_s_t` AS r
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
        SPLIT(_cdc_order_token, '.')[SAFE_ORDINAL(1)] || SPLIT(_cdc_order_token, '.')[SAFE_ORDINAL(2)] || TO_JSON_STRING(STRUCT(r.`id` AS f0, IF(STRPOS(_cdc_unchanged, ';v@') > 0, NULL, STRUCT(r.`v` AS v)) AS f1)))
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
  WHERE TRUE
  QUALIFY _cdc_op = 'donor' OR _cdc_place = MAX(_cdc_place) OVER (PARTITION BY _cdc_key, _cdc_order_token)
),
_cdc_ranked AS (
  SELECT r.* EXCEPT (_cdc_snapshot),
    CASE
      WHEN _cdc_purged THEN NULL
      WHEN _cdc_deleted OR _cdc_op = 'c' THEN _cdc_order_token || '!'
      WHEN _cdc_op = 'donor' THEN _cdc_order_token
    END AS _cdc_named,
    CASE
      WHEN _cdc_purged OR _cdc_op = 'donor' THEN NULL
      ELSE _cdc_order_token || IF(_cdc_deleted, '!', '')
    END AS _cdc_other,
    IF(ENDS_WITH(_cdc_order_token, 'w') AND _cdc_snapshot > _cdc_order_token,
      _cdc_snapshot || _cdc_order_token, _cdc_order_token) AS _cdc_rank
  FROM _cdc_snapshots AS r
),
_cdc_giving AS (
  SELECT r.* EXCEPT (_cdc_named, _cdc_other),
    IF(STRPOS(_cdc_unchanged, ';v@') > 0, _cdc_named, _cdc_other) AS _cdc_g0
  FROM _cdc_ranked AS r
),
_cdc_given AS (
  SELECT r.* EXCEPT (_cdc_g0),
    LAST_VALUE(IF(_cdc_g0 IS NULL, NULL, STRUCT(r.`v` AS v)) IGNORE NULLS) OVER w AS _cdc_v0,
    [';v@', LAST_VALUE(_cdc_g0 IGNORE NULLS) OVER w,
    ';'] AS _cdc_gifts
  FROM _cdc_giving AS r
  WINDOW w AS (PARTITION BY _cdc_key ORDER BY _cdc_rank, _cdc_place ROWS UNBOUNDED PRECEDING)
),
_cdc_filled AS (
  SELECT r.* EXCEPT (_cdc_gifts, _cdc_v0) REPLACE (
    _cdc_v0.v AS `v`),
    ARRAY_TO_STRING(_cdc_gifts, '') AS _cdc_givers
  FROM _cdc_given AS r
),
_cdc_noted AS (
  SELECT r.* EXCEPT (_cdc_givers),
    REGEXP_REPLACE(REPLACE(_cdc_givers, '@' || _cdc_order_token || ';', '!;'), ';[^;@]*!|;$', '') AS _cdc_donors,
    REPLACE(REGEXP_REPLACE(REGEXP_REPLACE(_cdc_givers, '@([^;]*!)?;', '";'), ';[^;@]*@[^;]*|;$', ''), ';', ' "') AS _cdc_lacking
  FROM _cdc_filled AS r
),
_cdc_resolved AS (
  SELECT r.* EXCEPT (_cdc_donors, _cdc_lacking) REPLACE (
    IF(_cdc_deleted OR _cdc_lacking = '', r._cdc_issues,
      COALESCE(r._cdc_issues || '\n', '') || 'no earlier value (set REPLICA IDENTITY FULL) for unchanged' || _cdc_lacking) AS _cdc_issues,
    IF(_cdc_deleted, NULL, NULLIF(_cdc_donors, '')) AS _cdc_unchanged)
  FROM _cdc_noted AS r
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
  `v` = s.`v`,
  _cdc_issues = s._cdc_issues, _cdc_unchanged = s._cdc_unchanged, _cdc_valid_from = s._cdc_valid_from,
  _cdc_valid_to = s._cdc_valid_to, _cdc_changed = s._cdc_changed, _cdc_changed_until = s._cdc_changed_until,
  _cdc_source_ts = s._cdc_source_ts, _cdc_merged_at = TIMESTAMP '2026-03-10T12:06:02.000000Z'
WHEN MATCHED THEN UPDATE SET _cdc_merged_at = TIMESTAMP '2026-03-10T12:06:02.000000Z'
WHEN NOT MATCHED AND NOT s._cdc_repeat THEN
  INSERT (`id`, `v`, _cdc_op, _cdc_deleted, _cdc_order_token, _cdc_source_ts, _cdc_issues, _cdc_unchanged,
    _cdc_record_id, _cdc_valid_from, _cdc_valid_to, _cdc_changed, _cdc_changed_until, _cdc_merged_at, _cdc_partial)
  VALUES (s.`id`, s.`v`, s._cdc_op, s._cdc_deleted, s._cdc_order_token, s._cdc_source_ts, s._cdc_issues, s._cdc_unchanged,
    s._cdc_record_id, s._cdc_valid_from, s._cdc_valid_to, s._cdc_changed, s._cdc_changed_until, TIMESTAMP '2026-03-10T12:06:02.000000Z', s._cdc_partial);

CREATE TEMP TABLE _cdc_batch AS
WITH
_cdc_changes AS (
  SELECT r.`id`, r.`v`,
    _cdc_order_token, _cdc_source_ts, _cdc_deleted,
    IF(_cdc_deleted, NULL, r._cdc_issues) AS _cdc_issues,
    CASE
      WHEN _cdc_deleted THEN NULL
      WHEN STARTS_WITH(r._cdc_unchanged, '*') THEN CONCAT('',
  IF(STRPOS(r._cdc_unchanged, ';v@') > 0, '', ';v@'))
      ELSE r._cdc_unchanged
    END AS _cdc_unchanged,
    IF(NOT _cdc_deleted AND STARTS_WITH(r._cdc_unchanged, '*'), r._cdc_unchanged, NULL) AS _cdc_partial,
    IF(_cdc_op = 't', 'truncate', TO_JSON_STRING(STRUCT(r.`id` AS f0))) AS _cdc_key, _cdc_op, _cdc_record_id, _cdc_ingested_at,
    '' AS _cdc_source
  FROM `acme`.`cdc`.`s_t__changes` AS r
  WHERE _cdc_revision <= 100000
    AND _cdc_op <> 't'
),
_cdc_table AS (
  SELECT r.`id`, r.`v`,
    _cdc_order_token, _cdc_source_ts, _cdc_deleted, _cdc_issues, _cdc_unchanged FROM `acme`.`cdc`.`s_t` AS r
  WHERE TRUE
),
_cdc_held AS (
  SELECT r.* REPLACE (COALESCE(r._cdc_order_token, '0') AS _cdc_order_token, COALESCE(r._cdc_deleted, FALSE) AS _cdc_deleted,
    NULLIF(REGEXP_REPLACE(_cdc_issues, '(^|\\n)no earlier value .*', ''), '') AS _cdc_issues), TO_JSON_STRING(STRUCT(r.`id` AS f0)) AS _cdc_key
  FROM _cdc_table AS r
),
_cdc_deletes AS (
  SELECT r.`id`, _cdc_order_token, _cdc_source_ts, _cdc_key, COALESCE(UNIX_MICROS(_cdc_ingested_at), 2) AS _cdc_place
  FROM _cdc_changes AS r
  WHERE _cdc_op <> 't' AND _cdc_deleted
  UNION ALL
  SELECT r.`id`, _cdc_order_token, _cdc_source_ts, _cdc_key, 1 FROM _cdc_held AS r WHERE _cdc_deleted
  UNION ALL
  SELECT r.`id`, _cdc_order_token, _cdc_source_ts, TO_JSON_STRING(STRUCT(r.`id` AS f0)), 1
  FROM `acme`.`cdc`.`_cdc_tombstones_s_t` AS r
),
_cdc_candidates AS (
  SELECT r.* EXCEPT (_cdc_ingested_at, _cdc_source), COALESCE(UNIX_MICROS(_cdc_ingested_at), 2) AS _cdc_place
  FROM _cdc_changes AS r
  WHERE NOT _cdc_deleted
  UNION ALL
  SELECT r.`id`, NULL,
    _cdc_order_token, _cdc_source_ts, TRUE, NULL, NULL, NULL, _cdc_key, 'd', NULL, _cdc_place
  FROM _cdc_deletes AS r
  UNION ALL
  SELECT r.`id`, r.`v`,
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
  WHERE TRUE
  QUALIFY _cdc_op = 'donor' OR _cdc_place = MAX(_cdc_place) OVER (PARTITION BY _cdc_key, `id`, _cdc_order_token)
),
_cdc_ranked AS (
  SELECT r.* EXCEPT (_cdc_snapshot),
    CASE
      WHEN _cdc_purged THEN NULL
      WHEN _cdc_deleted OR _cdc_op = 'c' THEN _cdc_order_token || '!'
      WHEN _cdc_op = 'donor' THEN _cdc_order_token
    END AS _cdc_named,
    CASE
      WHEN _cdc_purged OR _cdc_op = 'donor' THEN NULL
      ELSE _cdc_order_token || IF(_cdc_deleted, '!', '')
    END AS _cdc_other,
    IF(ENDS_WITH(_cdc_order_token, 'w') AND _cdc_snapshot > _cdc_order_token,
      _cdc_snapshot || _cdc_order_token, _cdc_order_token) AS _cdc_rank
  FROM _cdc_snapshots AS r
),
_cdc_giving AS (
  SELECT r.* EXCEPT (_cdc_named, _cdc_other),
    IF(STRPOS(_cdc_unchanged, ';v@') > 0, _cdc_named, _cdc_other) AS _cdc_g0
  FROM _cdc_ranked AS r
),
_cdc_given AS (
  SELECT r.* EXCEPT (_cdc_g0),
    LAST_VALUE(IF(_cdc_g0 IS NULL, NULL, STRUCT(r.`v` AS v)) IGNORE NULLS) OVER w AS _cdc_v0,
    [';v@', LAST_VALUE(_cdc_g0 IGNORE NULLS) OVER w,
    ';'] AS _cdc_gifts
  FROM _cdc_giving AS r
  WINDOW w AS (PARTITION BY _cdc_key, r.`id` ORDER BY _cdc_rank, _cdc_place ROWS UNBOUNDED PRECEDING)
),
_cdc_filled AS (
  SELECT r.* EXCEPT (_cdc_gifts, _cdc_v0) REPLACE (
    _cdc_v0.v AS `v`),
    ARRAY_TO_STRING(_cdc_gifts, '') AS _cdc_givers
  FROM _cdc_given AS r
),
_cdc_noted AS (
  SELECT r.* EXCEPT (_cdc_givers),
    REGEXP_REPLACE(REPLACE(_cdc_givers, '@' || _cdc_order_token || ';', '!;'), ';[^;@]*!|;$', '') AS _cdc_donors,
    REPLACE(REGEXP_REPLACE(REGEXP_REPLACE(_cdc_givers, '@([^;]*!)?;', '";'), ';[^;@]*@[^;]*|;$', ''), ';', ' "') AS _cdc_lacking
  FROM _cdc_filled AS r
),
_cdc_resolved AS (
  SELECT r.* EXCEPT (_cdc_donors, _cdc_lacking) REPLACE (
    IF(_cdc_deleted OR _cdc_lacking = '', r._cdc_issues,
      COALESCE(r._cdc_issues || '\n', '') || 'no earlier value (set REPLICA IDENTITY FULL) for unchanged' || _cdc_lacking) AS _cdc_issues,
    IF(_cdc_deleted, NULL, NULLIF(_cdc_donors, '')) AS _cdc_unchanged)
  FROM _cdc_noted AS r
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

MERGE INTO `acme`.`cdc`.`s_t` AS _cdc_t
USING _cdc_batch AS s
ON TO_JSON_STRING(STRUCT(_cdc_t.`id` AS f0)) = s._cdc_key
WHEN MATCHED AND NOT s._cdc_is_kept THEN DELETE
WHEN MATCHED AND s._cdc_differs AND s._cdc_is_held THEN UPDATE SET
  `v` = s.`v`,
  _cdc_order_token = s._cdc_order_token, _cdc_source_ts = s._cdc_source_ts, _cdc_deleted = s._cdc_deleted,
  _cdc_issues = s._cdc_issues, _cdc_unchanged = s._cdc_unchanged, _cdc_merged_at = TIMESTAMP '2026-03-10T12:06:02.000000Z'
WHEN MATCHED AND s._cdc_differs THEN UPDATE SET
  `v` = s.`v`,
  _cdc_order_token = s._cdc_order_token, _cdc_source_ts = s._cdc_source_ts, _cdc_deleted = s._cdc_deleted,
  _cdc_issues = s._cdc_issues, _cdc_unchanged = s._cdc_unchanged, _cdc_merged_at = TIMESTAMP '2026-03-10T12:06:02.000000Z'
WHEN MATCHED THEN UPDATE SET _cdc_merged_at = TIMESTAMP '2026-03-10T12:06:02.000000Z'
WHEN NOT MATCHED AND s._cdc_is_kept THEN
  INSERT (`id`, `v`, _cdc_order_token, _cdc_source_ts, _cdc_deleted, _cdc_issues, _cdc_unchanged, _cdc_merged_at)
  VALUES (s.`id`, s.`v`, s._cdc_order_token, s._cdc_source_ts, s._cdc_deleted, s._cdc_issues, s._cdc_unchanged, TIMESTAMP '2026-03-10T12:06:02.000000Z');

MERGE INTO `acme`.`cdc`.`_cdc_tombstones_s_t` AS _cdc_t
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

UPDATE `acme`.`cdc`.`_cdc_state_s_t` SET has_tombstones = EXISTS (SELECT 1 FROM `acme`.`cdc`.`_cdc_tombstones_s_t`) WHERE TRUE;

COMMIT TRANSACTION;

SELECT
  COUNTIF(_cdc_is_live AND NOT _cdc_was_live) AS inserted,
  COUNTIF(_cdc_is_live AND _cdc_was_live AND _cdc_differs) AS updated,
  COUNTIF(_cdc_was_live AND NOT _cdc_is_live) AS deleted
FROM _cdc_batch;

-- ---------------------------------------------------------------------------

-- view s_t__deletes
SELECT r.`id`, 'd' AS _cdc_op, r._cdc_source_ts, r._cdc_merged_at
FROM `acme`.`cdc`.`_cdc_tombstones_s_t` AS r
WHERE TO_JSON_STRING(STRUCT(r.`id` AS f0)) NOT IN (SELECT TO_JSON_STRING(STRUCT(r.`id` AS f0)) FROM `acme`.`cdc`.`s_t` AS r)
UNION ALL
SELECT CAST(NULL AS INT64), 't', CAST(NULL AS TIMESTAMP), restamped_at
FROM `acme`.`cdc`.`_cdc_state_s_t`
WHERE restamped_at IS NOT NULL

-- ---------------------------------------------------------------------------

-- view s_t__history
SELECT r.`id`, r.`v`,
  _cdc_valid_from, r._cdc_valid_to AS _cdc_valid_to, r._cdc_valid_to IS NULL AS _cdc_is_current,
  _cdc_op, _cdc_order_token, _cdc_source_ts, _cdc_issues, _cdc_merged_at
FROM `acme`.`cdc`.`_cdc_versions_s_t` AS r
WHERE NOT _cdc_deleted

-- ---------------------------------------------------------------------------

-- view s_t__latest
WITH
_cdc_changes AS (
  SELECT r.`id`, r.`v`,
    _cdc_order_token, _cdc_source_ts, _cdc_deleted,
    IF(_cdc_deleted, NULL, r._cdc_issues) AS _cdc_issues,
    CASE
      WHEN _cdc_deleted THEN NULL
      WHEN STARTS_WITH(r._cdc_unchanged, '*') THEN CONCAT('',
  IF(STRPOS(r._cdc_unchanged, ';v@') > 0, '', ';v@'))
      ELSE r._cdc_unchanged
    END AS _cdc_unchanged,
    IF(NOT _cdc_deleted AND STARTS_WITH(r._cdc_unchanged, '*'), r._cdc_unchanged, NULL) AS _cdc_partial,
    IF(_cdc_op = 't', 'truncate', TO_JSON_STRING(STRUCT(r.`id` AS f0))) AS _cdc_key, _cdc_op, _cdc_record_id, _cdc_ingested_at,
    '' AS _cdc_source
  FROM `acme`.`cdc`.`s_t__changes` AS r
  WHERE _cdc_revision <= 199999
    AND _cdc_ingested_at >= TIMESTAMP '2026-03-10T12:00:00.000000Z'
),
_cdc_table AS (
  SELECT r.`id`, r.`v`,
    _cdc_order_token, _cdc_source_ts, _cdc_deleted, _cdc_issues, _cdc_unchanged FROM `acme`.`cdc`.`s_t` AS r
  WHERE TRUE
),
_cdc_held AS (
  SELECT r.* REPLACE (COALESCE(r._cdc_order_token, '0') AS _cdc_order_token, COALESCE(r._cdc_deleted, FALSE) AS _cdc_deleted,
    NULLIF(REGEXP_REPLACE(_cdc_issues, '(^|\\n)no earlier value .*', ''), '') AS _cdc_issues), TO_JSON_STRING(STRUCT(r.`id` AS f0)) AS _cdc_key
  FROM _cdc_table AS r
  WHERE TO_JSON_STRING(STRUCT(r.`id` AS f0)) IN (SELECT _cdc_key FROM _cdc_changes) OR EXISTS (SELECT 1 FROM _cdc_changes WHERE _cdc_op = 't')
),
_cdc_truncation AS (
  SELECT MAX(_cdc_order_token) AS _cdc_order_token
  FROM (
    SELECT _cdc_order_token FROM _cdc_changes WHERE _cdc_op = 't'
    UNION ALL SELECT newest_truncate FROM `acme`.`cdc`.`_cdc_state_s_t`
  )
)
SELECT r.* EXCEPT (_cdc_key, _cdc_purged, _cdc_is_held)
FROM (
WITH
_cdc_deletes AS (
  SELECT r.`id`, _cdc_order_token, _cdc_source_ts, _cdc_key, COALESCE(UNIX_MICROS(_cdc_ingested_at), 2) AS _cdc_place
  FROM _cdc_changes AS r
  WHERE _cdc_op <> 't' AND _cdc_deleted
  UNION ALL
  SELECT r.`id`, _cdc_order_token, _cdc_source_ts, _cdc_key, 1 FROM _cdc_held AS r WHERE _cdc_deleted
  UNION ALL
  SELECT r.`id`, _cdc_order_token, _cdc_source_ts, TO_JSON_STRING(STRUCT(r.`id` AS f0)), 1
  FROM `acme`.`cdc`.`_cdc_tombstones_s_t` AS r
  WHERE TO_JSON_STRING(STRUCT(r.`id` AS f0)) IN (SELECT _cdc_key FROM _cdc_changes)
),
_cdc_candidates AS (
  SELECT r.* EXCEPT (_cdc_ingested_at, _cdc_source), COALESCE(UNIX_MICROS(_cdc_ingested_at), 2) AS _cdc_place
  FROM _cdc_changes AS r
  WHERE NOT _cdc_deleted
  UNION ALL
  SELECT r.`id`, NULL,
    _cdc_order_token, _cdc_source_ts, TRUE, NULL, NULL, NULL, _cdc_key, 'd', NULL, _cdc_place
  FROM _cdc_deletes AS r
  UNION ALL
  SELECT r.* EXCEPT (_cdc_order_token, _cdc_source_ts, _cdc_deleted, _cdc_issues, _cdc_unchanged, _cdc_key, _cdc_from, _cdc_is_donor),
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
    _cdc_order_token < (SELECT _cdc_order_token FROM _cdc_truncation) AS _cdc_purged,
    MAX(IF(ENDS_WITH(_cdc_order_token, 'r'), _cdc_order_token, NULL)) OVER (
      PARTITION BY _cdc_key, r.`id` ORDER BY RIGHT(_cdc_order_token, 14) ROWS UNBOUNDED PRECEDING) AS _cdc_snapshot
  FROM _cdc_candidates AS r
  WHERE TRUE
  QUALIFY _cdc_op = 'donor' OR _cdc_place = MAX(_cdc_place) OVER (PARTITION BY _cdc_key, `id`, _cdc_order_token)
),
_cdc_ranked AS (
  SELECT r.* EXCEPT (_cdc_snapshot),
    CASE
      WHEN _cdc_purged THEN NULL
      WHEN _cdc_deleted OR _cdc_op = 'c' THEN _cdc_order_token || '!'
      WHEN _cdc_op = 'donor' THEN _cdc_order_token
    END AS _cdc_named,
    CASE
      WHEN _cdc_purged OR _cdc_op = 'donor' THEN NULL
      ELSE _cdc_order_token || IF(_cdc_deleted, '!', '')
    END AS _cdc_other,
    IF(ENDS_WITH(_cdc_order_token, 'w') AND _cdc_snapshot > _cdc_order_token,
      _cdc_snapshot || _cdc_order_token, _cdc_order_token) AS _cdc_rank
  FROM _cdc_snapshots AS r
),
_cdc_giving AS (
  SELECT r.* EXCEPT (_cdc_named, _cdc_other),
    IF(STRPOS(_cdc_unchanged, ';v@') > 0, _cdc_named, _cdc_other) AS _cdc_g0
  FROM _cdc_ranked AS r
),
_cdc_given AS (
  SELECT r.* EXCEPT (_cdc_g0),
    LAST_VALUE(IF(_cdc_g0 IS NULL, NULL, STRUCT(r.`v` AS v)) IGNORE NULLS) OVER w AS _cdc_v0,
    [';v@', LAST_VALUE(_cdc_g0 IGNORE NULLS) OVER w,
    ';'] AS _cdc_gifts
  FROM _cdc_giving AS r
  WINDOW w AS (PARTITION BY _cdc_key, r.`id` ORDER BY _cdc_rank, _cdc_place ROWS UNBOUNDED PRECEDING)
),
_cdc_filled AS (
  SELECT r.* EXCEPT (_cdc_gifts, _cdc_v0) REPLACE (
    _cdc_v0.v AS `v`),
    ARRAY_TO_STRING(_cdc_gifts, '') AS _cdc_givers
  FROM _cdc_given AS r
),
_cdc_noted AS (
  SELECT r.* EXCEPT (_cdc_givers),
    REGEXP_REPLACE(REPLACE(_cdc_givers, '@' || _cdc_order_token || ';', '!;'), ';[^;@]*!|;$', '') AS _cdc_donors,
    REPLACE(REGEXP_REPLACE(REGEXP_REPLACE(_cdc_givers, '@([^;]*!)?;', '";'), ';[^;@]*@[^;]*|;$', ''), ';', ' "') AS _cdc_lacking
  FROM _cdc_filled AS r
),
_cdc_resolved AS (
  SELECT r.* EXCEPT (_cdc_donors, _cdc_lacking) REPLACE (
    IF(_cdc_deleted OR _cdc_lacking = '', r._cdc_issues,
      COALESCE(r._cdc_issues || '\n', '') || 'no earlier value (set REPLICA IDENTITY FULL) for unchanged' || _cdc_lacking) AS _cdc_issues,
    IF(_cdc_deleted, NULL, NULLIF(_cdc_donors, '')) AS _cdc_unchanged)
  FROM _cdc_noted AS r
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
UNION ALL
SELECT r.* FROM _cdc_table AS r WHERE NOT (TO_JSON_STRING(STRUCT(r.`id` AS f0)) IN (SELECT _cdc_key FROM _cdc_changes) OR EXISTS (SELECT 1 FROM _cdc_changes WHERE _cdc_op = 't'))
