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

WITH
_cdc_readings AS (
  SELECT COALESCE(r._cdc_source, '') AS _cdc_from, SPLIT(_cdc_order_token, '.')[SAFE_ORDINAL(2)] AS _cdc_position, _cdc_source_ts,
    COALESCE(_cdc_phase, IF(ENDS_WITH(_cdc_order_token, 'w'), 'g', 'u')) AS _cdc_how,
    MIN(COALESCE(_cdc_read_at, _cdc_source_ts)) AS _cdc_first,
    MAX(COALESCE(_cdc_read_at, _cdc_source_ts)) AS _cdc_last,
    MIN(IF(STARTS_WITH(SPLIT(_cdc_order_token, '.')[SAFE_ORDINAL(3)], 'k'), SPLIT(_cdc_order_token, '.')[SAFE_ORDINAL(3)], '') || ' '
      || COALESCE(_cdc_server, '') || ' ' || COALESCE(_cdc_gtid, '') || ' ' || COALESCE(_cdc_run, '')) AS _cdc_by
  FROM `acme`.`cdc`.`public_t__changes` AS r
  WHERE (_cdc_phase IS NOT NULL OR (_cdc_read_at IS NULL AND NOT STARTS_WITH(SPLIT(_cdc_order_token, '.')[SAFE_ORDINAL(2)], ':')))
  GROUP BY _cdc_from, _cdc_position, _cdc_source_ts, _cdc_how
),
_cdc_lines AS (
  SELECT _cdc_from, _cdc_how, _cdc_position, IF(_cdc_last > _cdc_first, LPAD(CAST(UNIX_MICROS(_cdc_last) AS STRING), 18, '0'), NULL) AS _cdc_again,
    LPAD(CAST(UNIX_MICROS(_cdc_first) AS STRING), 18, '0') || ' ' || _cdc_position || ' ' || _cdc_how || ' '
      || CAST(UNIX_MICROS(_cdc_source_ts) AS STRING) || ' ' || LPAD(CAST(UNIX_MICROS(_cdc_last) AS STRING), 18, '0') || ' ' || _cdc_by || ' ' || _cdc_from AS _cdc_line
  FROM _cdc_readings
  WHERE _cdc_how <> 'g'
),
_cdc_seconds AS (
  SELECT _cdc_from, _cdc_how, LEFT(_cdc_line, 12) AS _cdc_second, MIN(_cdc_line) AS _cdc_first, MAX(_cdc_line) AS _cdc_last,
    MIN(_cdc_position || ' ' || _cdc_line) AS _cdc_low, MAX(_cdc_position || ' ' || _cdc_line) AS _cdc_high,
    MAX(_cdc_again || ' ' || _cdc_line) AS _cdc_repeat
  FROM _cdc_lines
  GROUP BY _cdc_from, _cdc_how, _cdc_second
),
_cdc_falls AS (
  SELECT r.*,
    _cdc_how = 's' AND (_cdc_repeat IS NOT NULL OR NOT ENDS_WITH(_cdc_low, _cdc_first) OR NOT ENDS_WITH(_cdc_high, _cdc_last)
      OR _cdc_low < LAG(_cdc_high, 1, '') OVER _cdc_in_turn) AS _cdc_fell,
    LEAD(_cdc_how, 1, '') OVER (PARTITION BY _cdc_from, LEFT(_cdc_second, 7) ORDER BY _cdc_first) AS _cdc_next_how,
    ROW_NUMBER() OVER _cdc_in_turn AS _cdc_number,
    COUNT(*) OVER (PARTITION BY _cdc_from, _cdc_how, LEFT(_cdc_second, 7)) AS _cdc_count
  FROM _cdc_seconds AS r
  WINDOW _cdc_in_turn AS (PARTITION BY _cdc_from, _cdc_how, LEFT(_cdc_second, 7) ORDER BY _cdc_second)
),
_cdc_chosen AS (
  SELECT r.*,
    _cdc_number IN (1, _cdc_count) OR (_cdc_how = 's' AND _cdc_next_how IN ('r', 'e', 'z')) OR MAX(IF(_cdc_fell, 1, 0)) OVER (
      PARTITION BY _cdc_from, _cdc_how, LEFT(_cdc_second, 7) ORDER BY _cdc_second
      ROWS BETWEEN 8 PRECEDING AND 1 FOLLOWING) = 1 AS _cdc_telling
  FROM _cdc_falls AS r
),
_cdc_samples AS (
  SELECT '- ' || _cdc_first || '\n' || '- ' || _cdc_last || '\n' || _cdc_low || '\n' || _cdc_high
    || COALESCE('\n' || _cdc_repeat, '') AS _cdc_lines
  FROM _cdc_chosen
  WHERE _cdc_telling OR MOD(_cdc_number, CAST(CEIL(_cdc_count / 32) AS INT64)) = 0
  QUALIFY ROW_NUMBER() OVER (ORDER BY _cdc_telling DESC, _cdc_second DESC) <= 4000
)SELECT
  (SELECT STRING_AGG(_cdc_lines, '\n') FROM _cdc_samples) AS samples,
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
  MAX(IF(_cdc_op = 't', _cdc_order_token, NULL)) AS newest_truncate
FROM `acme`.`cdc`.`public_t__changes` AS r

-- ---------------------------------------------------------------------------

BEGIN TRANSACTION;

UPDATE `acme`.`cdc`.`_cdc_state_public_t`
SET runs = IF(runs = 0, runs + 1, ERROR('another run has merged this table')),
  format_version = 2,
  timeline = '{"mark":"evidence","boundaries":[],"snapshots":[],"samples":["1772323201000000 A1:A1:A1 s 1772323201000000 1772323201000000 kA1:A0:A0    "]}',
  built_by = 'key ["id"]',
  built_as = 'current',
  checkpoint = TIMESTAMP '2026-03-10T12:06:02.000000Z',
  last_run = TIMESTAMP '2026-03-10T12:06:02.000000Z',
  seen_rows = 0,
  newest_row = TIMESTAMP '2026-03-10T12:00:01.000000Z',
  has_tombstones = TRUE,
  newest_truncate = ''
WHERE TRUE;

CREATE TEMP TABLE _cdc_batch AS
WITH
_cdc_changes AS (
  SELECT r.`id`, CAST(NULL AS STRING) AS `v`,
    _cdc_order_token, _cdc_source_ts, _cdc_deleted,
    IF(_cdc_deleted, NULL, r._cdc_issues) AS _cdc_issues,
    IF(_cdc_deleted, NULL, r._cdc_unchanged) AS _cdc_unchanged,
    CAST(NULL AS STRING) AS _cdc_partial,
    IF(_cdc_op = 't', 'truncate', TO_JSON_STRING(STRUCT(r.`id` AS f0))) AS _cdc_key, _cdc_op, _cdc_record_id, _cdc_ingested_at,
    '' AS _cdc_source
  FROM `acme`.`cdc`.`public_t__changes` AS r
  WHERE _cdc_revision <= 7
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
  _cdc_issues = s._cdc_issues, _cdc_unchanged = s._cdc_unchanged, _cdc_merged_at = TIMESTAMP '2026-03-10T12:06:02.000000Z'
WHEN MATCHED AND s._cdc_differs THEN UPDATE SET
  `v` = s.`v`,
  _cdc_order_token = s._cdc_order_token, _cdc_source_ts = s._cdc_source_ts, _cdc_deleted = s._cdc_deleted,
  _cdc_issues = s._cdc_issues, _cdc_unchanged = s._cdc_unchanged, _cdc_merged_at = TIMESTAMP '2026-03-10T12:06:02.000000Z'
WHEN MATCHED THEN UPDATE SET _cdc_merged_at = TIMESTAMP '2026-03-10T12:06:02.000000Z'
WHEN NOT MATCHED AND s._cdc_is_kept THEN
  INSERT (`id`, `v`, _cdc_order_token, _cdc_source_ts, _cdc_deleted, _cdc_issues, _cdc_unchanged, _cdc_merged_at)
  VALUES (s.`id`, s.`v`, s._cdc_order_token, s._cdc_source_ts, s._cdc_deleted, s._cdc_issues, s._cdc_unchanged, TIMESTAMP '2026-03-10T12:06:02.000000Z');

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

ALTER TABLE `acme`.`cdc`.`public_t` ALTER COLUMN `id` SET DATA TYPE FLOAT64

-- ---------------------------------------------------------------------------

SELECT COUNT(r.`v`) AS held FROM `acme`.`cdc`.`public_t` AS r

-- ---------------------------------------------------------------------------

ALTER TABLE `acme`.`cdc`.`public_t` RENAME COLUMN `v` TO _cdc_untyped_1ece2f379e08, RENAME COLUMN _cdc_typed_1ece2f379e08 TO `v`;
ALTER TABLE `acme`.`cdc`.`public_t` DROP COLUMN _cdc_untyped_1ece2f379e08;

-- ---------------------------------------------------------------------------

ALTER TABLE `acme`.`cdc`.`_cdc_tombstones_public_t` ALTER COLUMN `id` SET DATA TYPE FLOAT64

-- ---------------------------------------------------------------------------

WITH
_cdc_readings AS (
  SELECT COALESCE(r._cdc_source, '') AS _cdc_from, SPLIT(_cdc_order_token, '.')[SAFE_ORDINAL(2)] AS _cdc_position, _cdc_source_ts,
    COALESCE(_cdc_phase, IF(ENDS_WITH(_cdc_order_token, 'w'), 'g', 'u')) AS _cdc_how,
    MIN(COALESCE(_cdc_read_at, _cdc_source_ts)) AS _cdc_first,
    MAX(COALESCE(_cdc_read_at, _cdc_source_ts)) AS _cdc_last,
    MIN(IF(STARTS_WITH(SPLIT(_cdc_order_token, '.')[SAFE_ORDINAL(3)], 'k'), SPLIT(_cdc_order_token, '.')[SAFE_ORDINAL(3)], '') || ' '
      || COALESCE(_cdc_server, '') || ' ' || COALESCE(_cdc_gtid, '') || ' ' || COALESCE(_cdc_run, '')) AS _cdc_by
  FROM `acme`.`cdc`.`public_t__changes` AS r
  WHERE (_cdc_phase IS NOT NULL OR (_cdc_read_at IS NULL AND NOT STARTS_WITH(SPLIT(_cdc_order_token, '.')[SAFE_ORDINAL(2)], ':')))
    AND _cdc_ingested_at >= TIMESTAMP '2026-03-10T12:01:02.000000Z'
  GROUP BY _cdc_from, _cdc_position, _cdc_source_ts, _cdc_how
),
_cdc_lines AS (
  SELECT _cdc_from, _cdc_how, _cdc_position, IF(_cdc_last > _cdc_first, LPAD(CAST(UNIX_MICROS(_cdc_last) AS STRING), 18, '0'), NULL) AS _cdc_again,
    LPAD(CAST(UNIX_MICROS(_cdc_first) AS STRING), 18, '0') || ' ' || _cdc_position || ' ' || _cdc_how || ' '
      || CAST(UNIX_MICROS(_cdc_source_ts) AS STRING) || ' ' || LPAD(CAST(UNIX_MICROS(_cdc_last) AS STRING), 18, '0') || ' ' || _cdc_by || ' ' || _cdc_from AS _cdc_line
  FROM _cdc_readings
  WHERE _cdc_how <> 'g'
),
_cdc_seconds AS (
  SELECT _cdc_from, _cdc_how, LEFT(_cdc_line, 12) AS _cdc_second, MIN(_cdc_line) AS _cdc_first, MAX(_cdc_line) AS _cdc_last,
    MIN(_cdc_position || ' ' || _cdc_line) AS _cdc_low, MAX(_cdc_position || ' ' || _cdc_line) AS _cdc_high,
    MAX(_cdc_again || ' ' || _cdc_line) AS _cdc_repeat
  FROM _cdc_lines
  GROUP BY _cdc_from, _cdc_how, _cdc_second
),
_cdc_falls AS (
  SELECT r.*,
    _cdc_how = 's' AND (_cdc_repeat IS NOT NULL OR NOT ENDS_WITH(_cdc_low, _cdc_first) OR NOT ENDS_WITH(_cdc_high, _cdc_last)
      OR _cdc_low < LAG(_cdc_high, 1, '') OVER _cdc_in_turn) AS _cdc_fell,
    LEAD(_cdc_how, 1, '') OVER (PARTITION BY _cdc_from, LEFT(_cdc_second, 7) ORDER BY _cdc_first) AS _cdc_next_how,
    ROW_NUMBER() OVER _cdc_in_turn AS _cdc_number,
    COUNT(*) OVER (PARTITION BY _cdc_from, _cdc_how, LEFT(_cdc_second, 7)) AS _cdc_count
  FROM _cdc_seconds AS r
  WINDOW _cdc_in_turn AS (PARTITION BY _cdc_from, _cdc_how, LEFT(_cdc_second, 7) ORDER BY _cdc_second)
),
_cdc_chosen AS (
  SELECT r.*,
    _cdc_number IN (1, _cdc_count) OR (_cdc_how = 's' AND _cdc_next_how IN ('r', 'e', 'z')) OR MAX(IF(_cdc_fell, 1, 0)) OVER (
      PARTITION BY _cdc_from, _cdc_how, LEFT(_cdc_second, 7) ORDER BY _cdc_second
      ROWS BETWEEN 8 PRECEDING AND 1 FOLLOWING) = 1 AS _cdc_telling
  FROM _cdc_falls AS r
),
_cdc_samples AS (
  SELECT '- ' || _cdc_first || '\n' || '- ' || _cdc_last || '\n' || _cdc_low || '\n' || _cdc_high
    || COALESCE('\n' || _cdc_repeat, '') AS _cdc_lines
  FROM _cdc_chosen
  WHERE _cdc_telling OR MOD(_cdc_number, CAST(CEIL(_cdc_count / 32) AS INT64)) = 0
  QUALIFY ROW_NUMBER() OVER (ORDER BY _cdc_telling DESC, _cdc_second DESC) <= 4000
  UNION ALL
  SELECT '- ' || MAX(_cdc_line) FROM _cdc_lines WHERE _cdc_position IN ('A1:A1:A1') GROUP BY _cdc_from, _cdc_position
)SELECT
  (SELECT STRING_AGG(_cdc_lines, '\n') FROM _cdc_samples) AS samples,
  CURRENT_TIMESTAMP() AS started,
  MIN(IF(_cdc_op = 'r', '', _cdc_order_token)) AS lowest_token,
  COUNTIF(_cdc_deleted) AS deletes,
  COUNT(*) AS row_count,
  COUNTIF(_cdc_ingested_at >= TIMESTAMP_ADD(CURRENT_TIMESTAMP(), INTERVAL -300000000 MICROSECOND)) AS recent_rows,
  MAX(_cdc_ingested_at) AS newest_row,
  MIN(IF(_cdc_ingested_at >= TIMESTAMP '2026-03-10T12:06:02.000000Z', _cdc_ingested_at, NULL)) AS oldest_unmerged,
  MAX(_cdc_revision) AS revision,
  MIN(IF(_cdc_op = 'l', _cdc_source_ts, NULL)) AS late_since,
  MAX(IF(_cdc_op = 't', _cdc_order_token, NULL)) AS newest_truncate
FROM `acme`.`cdc`.`public_t__changes` AS r
WHERE _cdc_ingested_at >= TIMESTAMP '2026-03-10T12:01:02.000000Z'

-- ---------------------------------------------------------------------------

BEGIN TRANSACTION;

UPDATE `acme`.`cdc`.`_cdc_state_public_t`
SET runs = IF(runs = 1, runs + 1, ERROR('another run has merged this table')),
  format_version = 2,
  timeline = '{"mark":"evidence","boundaries":[],"snapshots":[],"samples":["1772323201000000 A1:A1:A1 s 1772323201000000 1772323201000000 kA1:A0:A0    ","1772323202000000 A2:A1:A2 s 1772323202000000 1772323202000000 kA2:A0:A0    "]}',
  built_by = 'key ["id"]',
  built_as = 'current',
  checkpoint = TIMESTAMP '2026-03-10T12:12:04.000000Z',
  last_run = TIMESTAMP '2026-03-10T12:12:04.000000Z',
  seen_rows = 0,
  newest_row = TIMESTAMP '2026-03-10T12:06:03.000000Z',
  has_tombstones = FALSE,
  newest_truncate = ''
WHERE TRUE;

MERGE INTO `acme`.`cdc`.`public_t` AS _cdc_t
USING (
WITH
_cdc_changes AS (
  SELECT COALESCE(CAST(r.`id` AS FLOAT64), r.`id__float64`) AS `id`, r.`v`,
    _cdc_order_token, _cdc_source_ts, _cdc_deleted,
    IF(_cdc_deleted, NULL, r._cdc_issues) AS _cdc_issues,
    IF(_cdc_deleted, NULL, r._cdc_unchanged) AS _cdc_unchanged,
    CAST(NULL AS STRING) AS _cdc_partial,
    IF(_cdc_op = 't', 'truncate', TO_JSON_STRING(STRUCT(COALESCE(CAST(r.`id` AS FLOAT64), r.`id__float64`) AS f0))) AS _cdc_key, _cdc_op, _cdc_record_id, _cdc_ingested_at,
    '' AS _cdc_source
  FROM `acme`.`cdc`.`public_t__changes` AS r
  WHERE _cdc_revision <= 100001
    AND _cdc_ingested_at >= TIMESTAMP '2026-03-10T12:01:02.000000Z'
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
  WHERE TO_JSON_STRING(STRUCT(r.`id` AS f0)) IN (SELECT _cdc_key FROM _cdc_changes)
),
_cdc_deletes AS (
  SELECT r.`id`, _cdc_order_token, _cdc_source_ts, _cdc_key, 2 AS _cdc_place
  FROM _cdc_changes AS r
  WHERE _cdc_op <> 't' AND _cdc_deleted
  UNION ALL
  SELECT r.`id`, _cdc_order_token, _cdc_source_ts, _cdc_key, 1 FROM _cdc_held AS r WHERE _cdc_deleted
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
_cdc_winners AS (
  SELECT r.* EXCEPT (_cdc_partial, _cdc_op, _cdc_record_id, _cdc_place, _cdc_rank),
    _cdc_place <= 1 AND NOT r._cdc_deleted AS _cdc_is_held
  FROM _cdc_resolved AS r
  WHERE _cdc_op <> 'donor'
  QUALIFY ROW_NUMBER() OVER (PARTITION BY _cdc_key ORDER BY _cdc_rank DESC, _cdc_place DESC) = 1
)SELECT
  r.*,
  NOT (r._cdc_purged OR r._cdc_deleted) AS _cdc_is_live,
  h._cdc_key IS NOT NULL AS _cdc_was_held,
  COALESCE(NOT h._cdc_deleted, FALSE) AS _cdc_was_live,
  NOT r._cdc_purged AND NOT r._cdc_deleted AS _cdc_is_kept,
  r._cdc_order_token IS DISTINCT FROM h._cdc_order_token
    OR r._cdc_unchanged IS DISTINCT FROM h._cdc_unchanged AS _cdc_differs
FROM _cdc_winners AS r
LEFT JOIN _cdc_held AS h ON h._cdc_key = r._cdc_key) AS s
ON TO_JSON_STRING(STRUCT(_cdc_t.`id` AS f0)) = s._cdc_key
WHEN MATCHED AND NOT s._cdc_is_kept THEN DELETE
WHEN MATCHED AND s._cdc_differs AND s._cdc_is_held THEN UPDATE SET
  _cdc_order_token = s._cdc_order_token, _cdc_source_ts = s._cdc_source_ts, _cdc_deleted = s._cdc_deleted,
  _cdc_issues = s._cdc_issues, _cdc_unchanged = s._cdc_unchanged, _cdc_merged_at = TIMESTAMP '2026-03-10T12:12:04.000000Z'
WHEN MATCHED AND s._cdc_differs THEN UPDATE SET
  `v` = s.`v`,
  _cdc_order_token = s._cdc_order_token, _cdc_source_ts = s._cdc_source_ts, _cdc_deleted = s._cdc_deleted,
  _cdc_issues = s._cdc_issues, _cdc_unchanged = s._cdc_unchanged, _cdc_merged_at = TIMESTAMP '2026-03-10T12:12:04.000000Z'
WHEN NOT MATCHED AND s._cdc_is_kept THEN
  INSERT (`id`, `v`, _cdc_order_token, _cdc_source_ts, _cdc_deleted, _cdc_issues, _cdc_unchanged, _cdc_merged_at)
  VALUES (s.`id`, s.`v`, s._cdc_order_token, s._cdc_source_ts, s._cdc_deleted, s._cdc_issues, s._cdc_unchanged, TIMESTAMP '2026-03-10T12:12:04.000000Z');

COMMIT TRANSACTION;

-- ---------------------------------------------------------------------------

-- view public_t__deletes
SELECT r.`id`, 'd' AS _cdc_op, r._cdc_source_ts, r._cdc_merged_at
FROM `acme`.`cdc`.`_cdc_tombstones_public_t` AS r
WHERE TO_JSON_STRING(STRUCT(r.`id` AS f0)) NOT IN (SELECT TO_JSON_STRING(STRUCT(r.`id` AS f0)) FROM `acme`.`cdc`.`public_t` AS r)
UNION ALL
SELECT CAST(NULL AS FLOAT64), 't', CAST(NULL AS TIMESTAMP), restamped_at
FROM `acme`.`cdc`.`_cdc_state_public_t`
WHERE restamped_at IS NOT NULL

-- ---------------------------------------------------------------------------

-- view public_t__latest
WITH
_cdc_changes AS (
  SELECT COALESCE(CAST(r.`id` AS FLOAT64), r.`id__float64`) AS `id`, r.`v`,
    _cdc_order_token, _cdc_source_ts, _cdc_deleted,
    IF(_cdc_deleted, NULL, r._cdc_issues) AS _cdc_issues,
    IF(_cdc_deleted, NULL, r._cdc_unchanged) AS _cdc_unchanged,
    CAST(NULL AS STRING) AS _cdc_partial,
    IF(_cdc_op = 't', 'truncate', TO_JSON_STRING(STRUCT(COALESCE(CAST(r.`id` AS FLOAT64), r.`id__float64`) AS f0))) AS _cdc_key, _cdc_op, _cdc_record_id, _cdc_ingested_at,
    '' AS _cdc_source
  FROM `acme`.`cdc`.`public_t__changes` AS r
  WHERE _cdc_revision <= 199999
    AND _cdc_ingested_at >= TIMESTAMP '2026-03-10T12:00:00.000000Z'
),
_cdc_table AS (
  SELECT r.`id`, r.`v`,
    _cdc_order_token, _cdc_source_ts, _cdc_deleted, _cdc_issues, _cdc_unchanged FROM `acme`.`cdc`.`public_t` AS r
  WHERE TRUE
),
_cdc_held AS (
  SELECT r.* REPLACE (COALESCE(r._cdc_order_token, '0') AS _cdc_order_token, COALESCE(r._cdc_deleted, FALSE) AS _cdc_deleted,
    _cdc_issues AS _cdc_issues), TO_JSON_STRING(STRUCT(r.`id` AS f0)) AS _cdc_key
  FROM _cdc_table AS r
  WHERE TO_JSON_STRING(STRUCT(r.`id` AS f0)) IN (SELECT _cdc_key FROM _cdc_changes) OR EXISTS (SELECT 1 FROM _cdc_changes WHERE _cdc_op = 't')
),
_cdc_truncation AS (
  SELECT MAX(_cdc_order_token) AS _cdc_order_token
  FROM (
    SELECT _cdc_order_token FROM _cdc_changes WHERE _cdc_op = 't'
    UNION ALL SELECT newest_truncate FROM `acme`.`cdc`.`_cdc_state_public_t`
  )
)
SELECT r.* EXCEPT (_cdc_key, _cdc_purged, _cdc_is_held)
FROM (
WITH
_cdc_deletes AS (
  SELECT r.`id`, _cdc_order_token, _cdc_source_ts, _cdc_key, 2 AS _cdc_place
  FROM _cdc_changes AS r
  WHERE _cdc_op <> 't' AND _cdc_deleted
  UNION ALL
  SELECT r.`id`, _cdc_order_token, _cdc_source_ts, _cdc_key, 1 FROM _cdc_held AS r WHERE _cdc_deleted
  UNION ALL
  SELECT r.`id`, _cdc_order_token, _cdc_source_ts, TO_JSON_STRING(STRUCT(r.`id` AS f0)), 1
  FROM `acme`.`cdc`.`_cdc_tombstones_public_t` AS r
  WHERE TO_JSON_STRING(STRUCT(r.`id` AS f0)) IN (SELECT _cdc_key FROM _cdc_changes)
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
_cdc_winners AS (
  SELECT r.* EXCEPT (_cdc_partial, _cdc_op, _cdc_record_id, _cdc_place, _cdc_rank),
    _cdc_place <= 1 AND NOT r._cdc_deleted AS _cdc_is_held
  FROM _cdc_resolved AS r
  WHERE _cdc_op <> 'donor'
  QUALIFY ROW_NUMBER() OVER (PARTITION BY _cdc_key ORDER BY _cdc_rank DESC, _cdc_place DESC) = 1
)
SELECT * FROM _cdc_winners
) AS r
WHERE NOT _cdc_purged AND NOT _cdc_deleted
UNION ALL
SELECT r.* FROM _cdc_table AS r WHERE NOT (TO_JSON_STRING(STRUCT(r.`id` AS f0)) IN (SELECT _cdc_key FROM _cdc_changes) OR EXISTS (SELECT 1 FROM _cdc_changes WHERE _cdc_op = 't'))
