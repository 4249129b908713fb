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

CREATE OR REPLACE TABLE FUNCTION `acme`.`cdc`.`public_t__as_of`(_cdc_instant TIMESTAMP) AS (
SELECT * FROM `acme`.`cdc`.`public_t__history`
WHERE _cdc_valid_from <= _cdc_instant AND (_cdc_valid_to IS NULL OR _cdc_instant < _cdc_valid_to))

-- ---------------------------------------------------------------------------

BEGIN TRANSACTION;

UPDATE `acme`.`cdc`.`_cdc_state_public_t`
SET runs = IF(runs = 0, runs + 1, ERROR('another run has merged this table')),
  format_version = 2,
  timeline = '{"mark":"evidence 5a468e1c a54dea19","boundaries":[],"snapshots":[["1772323203000000 A1:C400:A0:A0 z 1772323203000000 1772323203000000 kC401:A0:A0    ","TO_SNAPSHOT_END",1773144002000000,"UNJUDGED",0,0,0,0,false]],"samples":["1772323201000000 A1:C200:A0:A1 s 1772323201000000 1772323201000000 kC200:A0:A0 1   ","1772323202000000 A1:C300:A0:A1 s 1772323202000000 1772323202000000     ","1772323203000000 A1:C400:A0:A0 z 1772323203000000 1772323203000000 kC401:A0:A0    "]}',
  built_by = 'key ["id"]',
  built_as = 'current, history of all but null, schema changes (3a9311de85f2ecbe48b7110969c56b12)',
  checkpoint = TIMESTAMP '2026-03-10T12:06:03.000000Z',
  last_run = TIMESTAMP '2026-03-10T12:06:03.000000Z',
  seen_rows = 0,
  newest_row = TIMESTAMP '2026-03-10T12:00:02.000000Z',
  has_tombstones = TRUE,
  newest_truncate = ''
WHERE TRUE;

MERGE INTO `acme`.`cdc`.`_cdc_versions_public_t` AS _cdc_t
USING (
WITH
_cdc_changes AS (
  SELECT r.`id`, r.`n`,
    _cdc_order_token, _cdc_source_ts, _cdc_deleted,
    IF(_cdc_deleted, NULL, r._cdc_issues) AS _cdc_issues,
    IF(_cdc_deleted, NULL, r._cdc_unchanged) AS _cdc_unchanged,
    CAST(NULL AS STRING) AS _cdc_partial,
    IF(_cdc_op = 't', 'truncate', TO_JSON_STRING(STRUCT(r.`id` AS f0))) AS _cdc_key, _cdc_op, _cdc_record_id, _cdc_ingested_at,
    '' AS _cdc_source
  FROM `acme`.`cdc`.`public_t__changes` AS r
  WHERE _cdc_revision <= 200007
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
  SELECT r.`id`, r.`n`,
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
        SPLIT(_cdc_order_token, '.')[SAFE_ORDINAL(1)] || SPLIT(_cdc_order_token, '.')[SAFE_ORDINAL(2)] || TO_JSON_STRING(STRUCT(r.`id` AS f0, r.`n` AS f1)))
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
_cdc_unplaced AS (
  SELECT r.* EXCEPT (_cdc_snapshot),
    IF(ENDS_WITH(_cdc_order_token, 'w') AND _cdc_snapshot > _cdc_order_token,
      _cdc_snapshot || _cdc_order_token, _cdc_order_token) AS _cdc_rank
  FROM _cdc_snapshots AS r
),
_cdc_ranked AS (
  SELECT r.* EXCEPT (_cdc_sent, _cdc_channel, _cdc_by_transport, _cdc_by_day, _cdc_by_time) REPLACE (
    IF(ENDS_WITH(_cdc_order_token, '.t'),
      GREATEST(LEAST(_cdc_by_transport, _cdc_by_day), IF(ENDS_WITH(_cdc_by_time, ':' || _cdc_channel), '0', _cdc_by_time))
        || ':' || _cdc_order_token,
      _cdc_rank) AS _cdc_rank)
  FROM (
    SELECT r.*,
      MAX(IF(_cdc_deleted, '0', _cdc_rank)) OVER (
        PARTITION BY _cdc_key, _cdc_channel ORDER BY _cdc_sent ROWS UNBOUNDED PRECEDING) AS _cdc_by_transport,
      MAX(IF(_cdc_deleted, '0', _cdc_rank)) OVER (
        PARTITION BY _cdc_key ORDER BY UNIX_MICROS(_cdc_source_ts) + IF(ENDS_WITH(_cdc_order_token, '.t'), 86400000000, 0)) AS _cdc_by_day,
      MAX(IF(_cdc_deleted, '0', _cdc_rank) || ':' || _cdc_channel) OVER (
        PARTITION BY _cdc_key ORDER BY _cdc_source_ts) AS _cdc_by_time
    FROM (
      SELECT r.*, COALESCE(IF(STARTS_WITH(_cdc_sent, 'k'), SPLIT(_cdc_sent, ':')[SAFE_ORDINAL(2)], LEFT(_cdc_sent, 1)), '') AS _cdc_channel
      FROM (SELECT r.*, REGEXP_REPLACE(REGEXP_REPLACE(SPLIT(_cdc_order_token, '.')[SAFE_ORDINAL(3)], '^e[^pf]*', ''), '^m[^:]*:([^:]*):([^:]*)', 'k\\2:\\1') AS _cdc_sent FROM _cdc_unplaced AS r) AS r
    ) AS r
  ) AS r
),
_cdc_resolved AS (
  SELECT r.* REPLACE (CAST(NULL AS STRING) AS _cdc_unchanged) FROM _cdc_ranked AS r
),
_cdc_following AS (
  SELECT r.*,
    IF(_cdc_deleted, NULL, TO_JSON_STRING(STRUCT(r.`id` AS f0, r.`n` AS f1, (r._cdc_order_token < 'A0.A1:C300:A0:A1.') AS f2))) AS _cdc_tracked
  FROM (
    SELECT r.*, MIN(_cdc_source_ts) OVER (PARTITION BY _cdc_key ORDER BY _cdc_rank DESC ROWS UNBOUNDED PRECEDING) AS _cdc_deleted_by
    FROM _cdc_resolved AS r
  ) AS r
),
_cdc_starts AS (
  SELECT r.* EXCEPT (_cdc_purged, _cdc_tracked, _cdc_deleted_by),
    MAX(IF(ENDS_WITH(_cdc_order_token, '.t'), _cdc_deleted_by, _cdc_source_ts)) OVER (PARTITION BY _cdc_key ORDER BY _cdc_rank ROWS UNBOUNDED PRECEDING) AS _cdc_valid_from,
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
  _cdc_source_ts = s._cdc_source_ts, _cdc_merged_at = TIMESTAMP '2026-03-10T12:06:03.000000Z'
WHEN MATCHED THEN UPDATE SET _cdc_merged_at = TIMESTAMP '2026-03-10T12:06:03.000000Z'
WHEN NOT MATCHED AND NOT s._cdc_repeat THEN
  INSERT (`id`, `n`, _cdc_op, _cdc_deleted, _cdc_order_token, _cdc_source_ts, _cdc_issues, _cdc_unchanged,
    _cdc_record_id, _cdc_valid_from, _cdc_valid_to, _cdc_changed, _cdc_changed_until, _cdc_merged_at)
  VALUES (s.`id`, s.`n`, s._cdc_op, s._cdc_deleted, s._cdc_order_token, s._cdc_source_ts, s._cdc_issues, s._cdc_unchanged,
    s._cdc_record_id, s._cdc_valid_from, s._cdc_valid_to, s._cdc_changed, s._cdc_changed_until, TIMESTAMP '2026-03-10T12:06:03.000000Z');

CREATE TEMP TABLE _cdc_batch AS
WITH
_cdc_changes AS (
  SELECT r.`id`, IF((_cdc_order_token < 'A0.A1:C300:A0:A1.'), COALESCE(r.`n`, SAFE_CAST(NULLIF(REGEXP_EXTRACT('5', '^[+-]?[0-9]+$'), '') AS INT64)), r.`n`) AS `n`,
    _cdc_order_token, _cdc_source_ts, _cdc_deleted,
    IF(_cdc_deleted, NULL, r._cdc_issues) AS _cdc_issues,
    IF(_cdc_deleted, NULL, r._cdc_unchanged) AS _cdc_unchanged,
    CAST(NULL AS STRING) AS _cdc_partial,
    IF(_cdc_op = 't', 'truncate', TO_JSON_STRING(STRUCT(r.`id` AS f0))) AS _cdc_key, _cdc_op, _cdc_record_id, _cdc_ingested_at,
    '' AS _cdc_source
  FROM `acme`.`cdc`.`public_t__changes` AS r
  WHERE _cdc_revision <= 200007
    AND _cdc_op <> 't'
),
_cdc_table AS (
  SELECT r.`id`, r.`n`,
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
    _cdc_order_token < '' AND NOT ENDS_WITH(_cdc_order_token, '.t') AS _cdc_purged,
    MAX(IF(ENDS_WITH(_cdc_order_token, 'r'), _cdc_order_token, NULL)) OVER (
      PARTITION BY _cdc_key, r.`id` ORDER BY RIGHT(_cdc_order_token, 14) ROWS UNBOUNDED PRECEDING) AS _cdc_snapshot
  FROM _cdc_candidates AS r
),
_cdc_unplaced AS (
  SELECT r.* EXCEPT (_cdc_snapshot),
    IF(ENDS_WITH(_cdc_order_token, 'w') AND _cdc_snapshot > _cdc_order_token,
      _cdc_snapshot || _cdc_order_token, _cdc_order_token) AS _cdc_rank
  FROM _cdc_snapshots AS r
),
_cdc_ranked AS (
  SELECT r.* EXCEPT (_cdc_sent, _cdc_channel, _cdc_by_transport, _cdc_by_day, _cdc_by_time) REPLACE (
    IF(ENDS_WITH(_cdc_order_token, '.t'),
      GREATEST(LEAST(_cdc_by_transport, _cdc_by_day), IF(ENDS_WITH(_cdc_by_time, ':' || _cdc_channel), '0', _cdc_by_time))
        || ':' || _cdc_order_token,
      _cdc_rank) AS _cdc_rank)
  FROM (
    SELECT r.*,
      MAX(IF(_cdc_deleted, '0', _cdc_rank)) OVER (
        PARTITION BY _cdc_key, r.`id`, _cdc_channel ORDER BY _cdc_sent ROWS UNBOUNDED PRECEDING) AS _cdc_by_transport,
      MAX(IF(_cdc_deleted, '0', _cdc_rank)) OVER (
        PARTITION BY _cdc_key, r.`id` ORDER BY UNIX_MICROS(_cdc_source_ts) + IF(ENDS_WITH(_cdc_order_token, '.t'), 86400000000, 0)) AS _cdc_by_day,
      MAX(IF(_cdc_deleted, '0', _cdc_rank) || ':' || _cdc_channel) OVER (
        PARTITION BY _cdc_key, r.`id` ORDER BY _cdc_source_ts) AS _cdc_by_time
    FROM (
      SELECT r.*, COALESCE(IF(STARTS_WITH(_cdc_sent, 'k'), SPLIT(_cdc_sent, ':')[SAFE_ORDINAL(2)], LEFT(_cdc_sent, 1)), '') AS _cdc_channel
      FROM (SELECT r.*, REGEXP_REPLACE(REGEXP_REPLACE(SPLIT(_cdc_order_token, '.')[SAFE_ORDINAL(3)], '^e[^pf]*', ''), '^m[^:]*:([^:]*):([^:]*)', 'k\\2:\\1') AS _cdc_sent FROM _cdc_unplaced AS r) AS r
    ) AS r
  ) AS r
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
    OR TO_JSON_STRING(STRUCT(r.`id` AS f0, r.`n` AS f1)) <> TO_JSON_STRING(STRUCT(h.`id` AS f0, h.`n` AS f1))
    OR r._cdc_unchanged IS DISTINCT FROM h._cdc_unchanged AS _cdc_differs
FROM _cdc_winners AS r
LEFT JOIN _cdc_held AS h ON h._cdc_key = r._cdc_key;

MERGE INTO `acme`.`cdc`.`public_t` AS _cdc_t
USING _cdc_batch AS s
ON TO_JSON_STRING(STRUCT(_cdc_t.`id` AS f0)) = s._cdc_key
WHEN MATCHED AND NOT s._cdc_is_kept THEN DELETE
WHEN MATCHED AND s._cdc_differs AND s._cdc_is_held THEN UPDATE SET
  _cdc_order_token = s._cdc_order_token, _cdc_source_ts = s._cdc_source_ts, _cdc_deleted = s._cdc_deleted,
  _cdc_issues = s._cdc_issues, _cdc_unchanged = s._cdc_unchanged, _cdc_merged_at = TIMESTAMP '2026-03-10T12:06:03.000000Z'
WHEN MATCHED AND s._cdc_differs THEN UPDATE SET
  `n` = s.`n`,
  _cdc_order_token = s._cdc_order_token, _cdc_source_ts = s._cdc_source_ts, _cdc_deleted = s._cdc_deleted,
  _cdc_issues = s._cdc_issues, _cdc_unchanged = s._cdc_unchanged, _cdc_merged_at = TIMESTAMP '2026-03-10T12:06:03.000000Z'
WHEN MATCHED THEN UPDATE SET _cdc_merged_at = TIMESTAMP '2026-03-10T12:06:03.000000Z'
WHEN NOT MATCHED AND s._cdc_is_kept THEN
  INSERT (`id`, `n`, _cdc_order_token, _cdc_source_ts, _cdc_deleted, _cdc_issues, _cdc_unchanged, _cdc_merged_at)
  VALUES (s.`id`, s.`n`, s._cdc_order_token, s._cdc_source_ts, s._cdc_deleted, s._cdc_issues, s._cdc_unchanged, TIMESTAMP '2026-03-10T12:06:03.000000Z');

MERGE INTO `acme`.`cdc`.`_cdc_tombstones_public_t` AS _cdc_t
USING (
SELECT r.`id`, _cdc_key, _cdc_order_token, _cdc_source_ts,
  _cdc_deleted AND NOT _cdc_purged AS _cdc_is_buried
FROM _cdc_batch AS r
) AS s
ON TO_JSON_STRING(STRUCT(_cdc_t.`id` AS f0)) = s._cdc_key
WHEN MATCHED AND NOT s._cdc_is_buried THEN DELETE
WHEN MATCHED AND _cdc_t._cdc_order_token <> s._cdc_order_token THEN UPDATE SET
  _cdc_order_token = s._cdc_order_token, _cdc_source_ts = s._cdc_source_ts, _cdc_merged_at = TIMESTAMP '2026-03-10T12:06:03.000000Z'
WHEN NOT MATCHED AND s._cdc_is_buried THEN
  INSERT (`id`, _cdc_order_token, _cdc_source_ts, _cdc_merged_at)
  VALUES (s.`id`, s._cdc_order_token, s._cdc_source_ts, TIMESTAMP '2026-03-10T12:06:03.000000Z');

UPDATE `acme`.`cdc`.`_cdc_state_public_t` SET has_tombstones = EXISTS (SELECT 1 FROM `acme`.`cdc`.`_cdc_tombstones_public_t`) WHERE TRUE;

COMMIT TRANSACTION;

SELECT
  COUNTIF(_cdc_is_live AND NOT _cdc_was_live) AS inserted,
  COUNTIF(_cdc_is_live AND _cdc_was_live AND _cdc_differs) AS updated,
  COUNTIF(_cdc_was_live AND NOT _cdc_is_live) AS deleted
FROM _cdc_batch;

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
    AND _cdc_ingested_at >= TIMESTAMP '2026-03-10T12:01:03.000000Z'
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
  SELECT '- ' || MAX(_cdc_line) FROM _cdc_lines WHERE _cdc_position IN ('A1:C400:A0:A0') GROUP BY _cdc_from, _cdc_position
)SELECT
  (SELECT STRING_AGG(_cdc_lines, '\n') FROM _cdc_samples) AS samples,
  CURRENT_TIMESTAMP() AS started,
  MIN(IF(_cdc_op = 'r', '', _cdc_order_token)) AS lowest_token,
  COUNTIF(_cdc_deleted) AS deletes,
  COUNT(*) AS row_count,
  COUNTIF(_cdc_ingested_at >= TIMESTAMP_ADD(CURRENT_TIMESTAMP(), INTERVAL -300000000 MICROSECOND)) AS recent_rows,
  MAX(_cdc_ingested_at) AS newest_row,
  MIN(IF(_cdc_ingested_at >= TIMESTAMP '2026-03-10T12:06:03.000000Z', _cdc_ingested_at, NULL)) AS oldest_unmerged,
  MAX(_cdc_revision) AS revision,
  MIN(IF(_cdc_op = 'l', _cdc_source_ts, NULL)) AS late_since,
  MIN(r.`id`) AS low_0,
  MAX(r.`id`) AS high_0,
  COUNTIF(r.`id` IS NULL) AS nulls_0,
  (SELECT STRING_AGG(CAST(_cdc_below AS STRING) || ' ' || CAST(_cdc_value AS STRING), ' ')
  FROM (
    SELECT _cdc_below, _cdc_value
    FROM (
      SELECT LAG(_cdc_value) OVER (ORDER BY _cdc_value) AS _cdc_below, _cdc_value
      FROM (SELECT DISTINCT _cdc_value FROM (
        SELECT r.`id` AS _cdc_value FROM `acme`.`cdc`.`public_t__changes` AS r WHERE _cdc_ingested_at >= TIMESTAMP '2026-03-10T12:01:03.000000Z'
      ) AS k WHERE _cdc_value IS NOT NULL ORDER BY _cdc_value LIMIT 1000000) AS v
    ) AS g
    WHERE _cdc_below + 1 < _cdc_value
    ORDER BY _cdc_value / 2 - _cdc_below / 2 DESC, _cdc_value LIMIT 63
  ) AS c) AS gaps_0,
  MAX(IF(_cdc_op = 't', _cdc_order_token, NULL)) AS newest_truncate
FROM `acme`.`cdc`.`public_t__changes` AS r
WHERE _cdc_ingested_at >= TIMESTAMP '2026-03-10T12:01:03.000000Z'

-- ---------------------------------------------------------------------------

WITH
_cdc_changes AS (
  SELECT r.`id`, IF((_cdc_order_token < 'A0.A1:C300:A0:A1.'), COALESCE(r.`n`, SAFE_CAST(NULLIF(REGEXP_EXTRACT('5', '^[+-]?[0-9]+$'), '') AS INT64)), r.`n`) AS `n`,
    _cdc_order_token, _cdc_source_ts, _cdc_deleted,
    IF(_cdc_deleted, NULL, r._cdc_issues) AS _cdc_issues,
    IF(_cdc_deleted, NULL, r._cdc_unchanged) AS _cdc_unchanged,
    CAST(NULL AS STRING) AS _cdc_partial,
    IF(_cdc_op = 't', 'truncate', TO_JSON_STRING(STRUCT(r.`id` AS f0))) AS _cdc_key, _cdc_op, _cdc_record_id, _cdc_ingested_at,
    COALESCE(r._cdc_source, '') AS _cdc_source
  FROM `acme`.`cdc`.`public_t__changes` AS r
  WHERE _cdc_revision <= 200007
),
_cdc_unplaced AS (
  SELECT _cdc_key, _cdc_op, _cdc_deleted, _cdc_order_token, _cdc_source_ts FROM _cdc_changes WHERE _cdc_source = '' OR _cdc_op = 't'
  UNION ALL
  SELECT _cdc_key, _cdc_op, _cdc_deleted, _cdc_order_token, _cdc_source_ts
  FROM (SELECT TO_JSON_STRING(STRUCT(r.`id` AS f0)) AS _cdc_key, _cdc_op, _cdc_deleted, _cdc_order_token, _cdc_source_ts, '' AS _cdc_source FROM `acme`.`cdc`.`_cdc_versions_public_t` AS r)
  WHERE _cdc_source = '' AND _cdc_op <> 't' AND NOT (SPLIT(_cdc_order_token, '.')[SAFE_ORDINAL(3)] = '0')
),
_cdc_known AS (
  SELECT r.* EXCEPT (_cdc_sent, _cdc_channel, _cdc_by_transport, _cdc_by_day, _cdc_by_time) REPLACE (
    IF(ENDS_WITH(_cdc_order_token, '.t'),
      GREATEST(LEAST(_cdc_by_transport, _cdc_by_day), IF(ENDS_WITH(_cdc_by_time, ':' || _cdc_channel), '0', _cdc_by_time))
        || ':' || _cdc_order_token,
      _cdc_order_token) AS _cdc_order_token)
  FROM (
    SELECT r.*,
      MAX(IF(_cdc_deleted, '0', _cdc_order_token)) OVER (
        PARTITION BY _cdc_key, _cdc_channel ORDER BY _cdc_sent ROWS UNBOUNDED PRECEDING) AS _cdc_by_transport,
      MAX(IF(_cdc_deleted, '0', _cdc_order_token)) OVER (
        PARTITION BY _cdc_key ORDER BY UNIX_MICROS(_cdc_source_ts) + IF(ENDS_WITH(_cdc_order_token, '.t'), 86400000000, 0)) AS _cdc_by_day,
      MAX(IF(_cdc_deleted, '0', _cdc_order_token) || ':' || _cdc_channel) OVER (
        PARTITION BY _cdc_key ORDER BY _cdc_source_ts) AS _cdc_by_time
    FROM (
      SELECT r.*, COALESCE(IF(STARTS_WITH(_cdc_sent, 'k'), SPLIT(_cdc_sent, ':')[SAFE_ORDINAL(2)], LEFT(_cdc_sent, 1)), '') AS _cdc_channel
      FROM (SELECT r.*, REGEXP_REPLACE(REGEXP_REPLACE(SPLIT(_cdc_order_token, '.')[SAFE_ORDINAL(3)], '^e[^pf]*', ''), '^m[^:]*:([^:]*):([^:]*)', 'k\\2:\\1') AS _cdc_sent FROM _cdc_unplaced AS r) AS r
    ) AS r
  ) AS r
),
_cdc_keys AS (
  SELECT _cdc_key,
    MAX(IF((_cdc_order_token < 'A0.A1:C400:A0:A0.0.1772323203000r' AND NOT (ENDS_WITH(_cdc_order_token, 'w') AND RIGHT(_cdc_order_token, 14) > '1772323203000r')), IF(ENDS_WITH(_cdc_order_token, 'w') AND _cdc_snapshot > _cdc_order_token,
      _cdc_snapshot || _cdc_order_token, _cdc_order_token) || IF(_cdc_deleted, ' d', ' u'), NULL)) AS _cdc_last_before,
    MIN(CASE
      WHEN STARTS_WITH(_cdc_order_token, 'A0.A1:C400:A0:A0.') THEN ' r'
      WHEN NOT (_cdc_order_token < 'A0.A1:C400:A0:A0.0.1772323203000r' AND NOT (ENDS_WITH(_cdc_order_token, 'w') AND RIGHT(_cdc_order_token, 14) > '1772323203000r')) THEN _cdc_order_token || ' ' || _cdc_op
    END) AS _cdc_first_after
  FROM (SELECT r.*, MAX(IF(ENDS_WITH(_cdc_order_token, 'r'), _cdc_order_token, NULL)) OVER (
      PARTITION BY _cdc_key ORDER BY RIGHT(_cdc_order_token, 14) ROWS UNBOUNDED PRECEDING) AS _cdc_snapshot FROM _cdc_known AS r)
  GROUP BY _cdc_key
)
SELECT
  COUNTIF(_cdc_was_live) AS live,
  COUNTIF(_cdc_was_live AND _cdc_next <> ' r') AS absent,
  COUNTIF(_cdc_was_live AND _cdc_next <> ' r' AND _cdc_next <> '' AND NOT ENDS_WITH(_cdc_next, ' c')) AS perhaps_present,
  COUNTIF(_cdc_is_new AND _cdc_next <> '' AND NOT ENDS_WITH(_cdc_next, ' c')) AS perhaps_live
FROM (
  SELECT COALESCE(k._cdc_first_after, '') AS _cdc_next, k._cdc_last_before IS NULL AS _cdc_is_new,
    ENDS_WITH(k._cdc_last_before, ' u') AND k._cdc_last_before > COALESCE(t._cdc_last_before, '') AS _cdc_was_live
  FROM _cdc_keys AS k
  CROSS JOIN (SELECT MAX(_cdc_last_before) AS _cdc_last_before FROM _cdc_keys WHERE _cdc_key = 'truncate') AS t
  WHERE k._cdc_key <> 'truncate'
)

-- ---------------------------------------------------------------------------

UPDATE `acme`.`cdc`.`_cdc_state_public_t`
SET runs = IF(runs = 1, runs + 1, ERROR('another run has merged this table')), format_version = 2, timeline = '{"mark":"evidence 5a468e1c a54dea19","boundaries":[],"snapshots":[["1772323203000000 A1:C400:A0:A0 z 1772323203000000 1772323203000000 kC401:A0:A0    ","TO_SNAPSHOT_END",1773144002000000,"HELD",2,1,1773147964000000,1773144002000000,false]],"samples":["1772323201000000 A1:C200:A0:A1 s 1772323201000000 1772323201000000 kC200:A0:A0 1   ","1772323202000000 A1:C300:A0:A1 s 1772323202000000 1772323202000000     ","1772323203000000 A1:C400:A0:A0 z 1772323203000000 1772323203000000 kC401:A0:A0    "]}',
  doubts = ''
WHERE TRUE

-- ---------------------------------------------------------------------------

UPDATE `acme`.`cdc`.`_cdc_state_public_t`
SET runs = IF(runs = 2, runs + 1, ERROR('another run has merged this table')), format_version = 2, timeline = '{"mark":"evidence 5a468e1c a54dea19","boundaries":[],"snapshots":[["1772323203000000 A1:C400:A0:A0 z 1772323203000000 1772323203000000 kC401:A0:A0    ","TO_SNAPSHOT_END",1773144002000000,"HELD",2,1,1773147964000000,1773144002000000,false]],"samples":["1772323201000000 A1:C200:A0:A1 s 1772323201000000 1772323201000000 kC200:A0:A0 1   ","1772323202000000 A1:C300:A0:A1 s 1772323202000000 1772323202000000     ","1772323203000000 A1:C400:A0:A0 z 1772323203000000 1772323203000000 kC401:A0:A0    "]}',
  doubts = '{"open":[["vanished-rows","","snapshot A0.A1:C400:A0:A0. ","2026-03-01T00:00:03Z","the snapshot of 2026-03-01T00:00:03Z lacks 1 of the 2 rows that there were, so they were deleted or it was filtered","if the source has lost these rows, remove them with sinkwell doubts accept 888a38e7; if the snapshot left them out, keep them with sinkwell doubts dismiss 888a38e7"]],"dismissed":[],"answers":[]}'
WHERE TRUE

-- ---------------------------------------------------------------------------

-- view public_t__deletes
SELECT r.`id`, 'd' AS _cdc_op, r._cdc_source_ts, r._cdc_merged_at
FROM `acme`.`cdc`.`_cdc_tombstones_public_t` AS r
WHERE TO_JSON_STRING(STRUCT(r.`id` AS f0)) NOT IN (SELECT TO_JSON_STRING(STRUCT(r.`id` AS f0)) FROM `acme`.`cdc`.`public_t` AS r)
UNION ALL
SELECT CAST(NULL AS INT64), 't', CAST(NULL AS TIMESTAMP), restamped_at
FROM `acme`.`cdc`.`_cdc_state_public_t`
WHERE restamped_at IS NOT NULL

-- ---------------------------------------------------------------------------

-- view public_t__history
WITH
_cdc_periods AS (
  SELECT _cdc_period, _cdc_of, _cdc_first, _cdc_next, _cdc_start, _cdc_removes,
    MAX(IF(_cdc_truncate < _cdc_first AND _cdc_truncate > _cdc_removed, _cdc_truncate, _cdc_removed)) AS _cdc_emptied
  FROM (
    SELECT -1 AS _cdc_period, '' AS _cdc_of, '' AS _cdc_first, 'A0.A1:C300:A0:A1.' AS _cdc_next,
      TIMESTAMP '1970-01-01T00:00:00.000000Z' AS _cdc_start, FALSE AS _cdc_removes, '' AS _cdc_removed
    UNION ALL SELECT 0 AS _cdc_period, '' AS _cdc_of, 'A0.A1:C300:A0:A1.' AS _cdc_first, '~' AS _cdc_next,
      TIMESTAMP '2026-03-01T00:00:02.000000Z' AS _cdc_start, FALSE AS _cdc_removes, '' AS _cdc_removed
    UNION ALL SELECT -1 AS _cdc_period, '*' AS _cdc_of, '' AS _cdc_first, '~' AS _cdc_next,
      TIMESTAMP '1970-01-01T00:00:00.000000Z' AS _cdc_start, FALSE AS _cdc_removes, '' AS _cdc_removed
  ) AS e
  CROSS JOIN (
    SELECT '' AS _cdc_truncate
    UNION ALL SELECT _cdc_order_token FROM `acme`.`cdc`.`_cdc_versions_public_t` AS r
    WHERE _cdc_op = 't' AND r.`id` IS NULL
  ) AS t
  GROUP BY _cdc_period, _cdc_of, _cdc_first, _cdc_next, _cdc_start, _cdc_removes
),
_cdc_unplaced AS (SELECT * FROM `acme`.`cdc`.`_cdc_versions_public_t`),
_cdc_placed AS (
  SELECT r.* EXCEPT (_cdc_sent, _cdc_channel, _cdc_by_transport, _cdc_by_day, _cdc_by_time) REPLACE (
    IF(ENDS_WITH(_cdc_order_token, '.t'),
      GREATEST(LEAST(_cdc_by_transport, _cdc_by_day), IF(ENDS_WITH(_cdc_by_time, ':' || _cdc_channel), '0', _cdc_by_time))
        || ':' || _cdc_order_token,
      _cdc_order_token) AS _cdc_order_token)
  FROM (
    SELECT r.*,
      MAX(IF(_cdc_deleted, '0', _cdc_order_token)) OVER (
        PARTITION BY r.`id`, _cdc_channel ORDER BY _cdc_sent ROWS UNBOUNDED PRECEDING) AS _cdc_by_transport,
      MAX(IF(_cdc_deleted, '0', _cdc_order_token)) OVER (
        PARTITION BY r.`id` ORDER BY UNIX_MICROS(_cdc_source_ts) + IF(ENDS_WITH(_cdc_order_token, '.t'), 86400000000, 0)) AS _cdc_by_day,
      MAX(IF(_cdc_deleted, '0', _cdc_order_token) || ':' || _cdc_channel) OVER (
        PARTITION BY r.`id` ORDER BY _cdc_source_ts) AS _cdc_by_time
    FROM (
      SELECT r.*, COALESCE(IF(STARTS_WITH(_cdc_sent, 'k'), SPLIT(_cdc_sent, ':')[SAFE_ORDINAL(2)], LEFT(_cdc_sent, 1)), '') AS _cdc_channel
      FROM (SELECT r.*, REGEXP_REPLACE(REGEXP_REPLACE(SPLIT(_cdc_order_token, '.')[SAFE_ORDINAL(3)], '^e[^pf]*', ''), '^m[^:]*:([^:]*):([^:]*)', 'k\\2:\\1') AS _cdc_sent FROM _cdc_unplaced AS r) AS r
    ) AS r
  ) AS r
),
_cdc_parts AS (
  SELECT r.*, _cdc_period, _cdc_first, _cdc_start, _cdc_removes, _cdc_order_token < _cdc_first AS _cdc_lasted
  FROM (
    SELECT r.*, LEAD(_cdc_order_token, 1, '~') OVER (PARTITION BY r.`id` ORDER BY _cdc_order_token) AS _cdc_successor
    FROM _cdc_placed AS r
  ) AS r
  CROSS JOIN _cdc_periods AS e
  WHERE _cdc_of = IF('' IN (''), '', '*') AND _cdc_order_token < _cdc_next
    AND (_cdc_order_token >= _cdc_first
      OR (NOT _cdc_deleted AND _cdc_order_token > _cdc_emptied AND _cdc_successor > _cdc_first || '~'))
),
_cdc_started AS (
  SELECT r.*,
    MAX(IF(_cdc_lasted, _cdc_start, _cdc_valid_from)) OVER (
      PARTITION BY r.`id` ORDER BY _cdc_order_token, _cdc_first ROWS UNBOUNDED PRECEDING) AS _cdc_from
  FROM _cdc_parts AS r
  WHERE NOT _cdc_deleted
),
_cdc_split AS (
  SELECT r.*, LEAD(_cdc_from) OVER (PARTITION BY r.`id`, _cdc_order_token ORDER BY _cdc_first) AS _cdc_split_at
  FROM _cdc_started AS r
)
SELECT r.`id`, IF((r._cdc_order_token < 'A0.A1:C300:A0:A1.'), IF((r._cdc_period >= 0), COALESCE(r.`n`, SAFE_CAST(NULLIF(REGEXP_EXTRACT('5', '^[+-]?[0-9]+$'), '') AS INT64)), r.`n`), r.`n`) AS `n`,
  _cdc_from AS _cdc_valid_from, COALESCE(_cdc_split_at, IF(r._cdc_valid_to < _cdc_from, _cdc_from, r._cdc_valid_to)) AS _cdc_valid_to,
  _cdc_split_at IS NULL AND r._cdc_valid_to IS NULL AS _cdc_is_current,
  _cdc_op, _cdc_order_token, _cdc_source_ts, _cdc_issues,
  MAX(_cdc_merged_at) OVER (PARTITION BY r.`id`) AS _cdc_merged_at
FROM _cdc_split AS r

-- ---------------------------------------------------------------------------

-- view public_t__latest
WITH
_cdc_changes AS (
  SELECT r.`id`, IF((_cdc_order_token < 'A0.A1:C300:A0:A1.'), COALESCE(r.`n`, SAFE_CAST(NULLIF(REGEXP_EXTRACT('5', '^[+-]?[0-9]+$'), '') AS INT64)), r.`n`) AS `n`,
    _cdc_order_token, _cdc_source_ts, _cdc_deleted,
    IF(_cdc_deleted, NULL, r._cdc_issues) AS _cdc_issues,
    IF(_cdc_deleted, NULL, r._cdc_unchanged) AS _cdc_unchanged,
    CAST(NULL AS STRING) AS _cdc_partial,
    IF(_cdc_op = 't', 'truncate', TO_JSON_STRING(STRUCT(r.`id` AS f0))) AS _cdc_key, _cdc_op, _cdc_record_id, _cdc_ingested_at,
    '' AS _cdc_source
  FROM `acme`.`cdc`.`public_t__changes` AS r
  WHERE _cdc_revision <= 299999
    AND _cdc_ingested_at >= TIMESTAMP '2026-03-10T12:00:00.000000Z'
),
_cdc_table AS (
  SELECT r.`id`, r.`n`,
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
    _cdc_order_token < (SELECT _cdc_order_token FROM _cdc_truncation) AND NOT ENDS_WITH(_cdc_order_token, '.t') AS _cdc_purged,
    MAX(IF(ENDS_WITH(_cdc_order_token, 'r'), _cdc_order_token, NULL)) OVER (
      PARTITION BY _cdc_key, r.`id` ORDER BY RIGHT(_cdc_order_token, 14) ROWS UNBOUNDED PRECEDING) AS _cdc_snapshot
  FROM _cdc_candidates AS r
),
_cdc_unplaced AS (
  SELECT r.* EXCEPT (_cdc_snapshot),
    IF(ENDS_WITH(_cdc_order_token, 'w') AND _cdc_snapshot > _cdc_order_token,
      _cdc_snapshot || _cdc_order_token, _cdc_order_token) AS _cdc_rank
  FROM _cdc_snapshots AS r
),
_cdc_ranked AS (
  SELECT r.* EXCEPT (_cdc_sent, _cdc_channel, _cdc_by_transport, _cdc_by_day, _cdc_by_time) REPLACE (
    IF(ENDS_WITH(_cdc_order_token, '.t'),
      GREATEST(LEAST(_cdc_by_transport, _cdc_by_day), IF(ENDS_WITH(_cdc_by_time, ':' || _cdc_channel), '0', _cdc_by_time))
        || ':' || _cdc_order_token,
      _cdc_rank) AS _cdc_rank)
  FROM (
    SELECT r.*,
      MAX(IF(_cdc_deleted, '0', _cdc_rank)) OVER (
        PARTITION BY _cdc_key, r.`id`, _cdc_channel ORDER BY _cdc_sent ROWS UNBOUNDED PRECEDING) AS _cdc_by_transport,
      MAX(IF(_cdc_deleted, '0', _cdc_rank)) OVER (
        PARTITION BY _cdc_key, r.`id` ORDER BY UNIX_MICROS(_cdc_source_ts) + IF(ENDS_WITH(_cdc_order_token, '.t'), 86400000000, 0)) AS _cdc_by_day,
      MAX(IF(_cdc_deleted, '0', _cdc_rank) || ':' || _cdc_channel) OVER (
        PARTITION BY _cdc_key, r.`id` ORDER BY _cdc_source_ts) AS _cdc_by_time
    FROM (
      SELECT r.*, COALESCE(IF(STARTS_WITH(_cdc_sent, 'k'), SPLIT(_cdc_sent, ':')[SAFE_ORDINAL(2)], LEFT(_cdc_sent, 1)), '') AS _cdc_channel
      FROM (SELECT r.*, REGEXP_REPLACE(REGEXP_REPLACE(SPLIT(_cdc_order_token, '.')[SAFE_ORDINAL(3)], '^e[^pf]*', ''), '^m[^:]*:([^:]*):([^:]*)', 'k\\2:\\1') AS _cdc_sent FROM _cdc_unplaced AS r) AS r
    ) AS r
  ) AS r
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
UNION ALL
SELECT r.* FROM _cdc_table AS r WHERE NOT (TO_JSON_STRING(STRUCT(r.`id` AS f0)) IN (SELECT _cdc_key FROM _cdc_changes) OR EXISTS (SELECT 1 FROM _cdc_changes WHERE _cdc_op = 't'))
