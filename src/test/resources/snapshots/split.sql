BEGIN TRANSACTION;

UPDATE `acme`.`cdc`.`_cdc_state_public_t`
SET runs = IF(runs = 0, runs + 1, ERROR('another run has merged this table')),
  format_version = 2,
  timeline = '{"mark":"evidence","boundaries":[],"snapshots":[],"samples":["1772323201000000 A1:A1:A1 s 1772323201000000 1772323201000000 kA1:A0:A0    ","1772323202000000 A2:A1:A2 s 1772323202000000 1772323202000000 kA2:A0:A0    "]}',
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
  SELECT r.`id`, r.`day`,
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
  _cdc_issues = s._cdc_issues, _cdc_unchanged = s._cdc_unchanged, _cdc_merged_at = TIMESTAMP '2026-03-10T12:06:02.000000Z'
WHEN MATCHED AND s._cdc_differs THEN UPDATE SET
  `day` = s.`day`,
  _cdc_order_token = s._cdc_order_token, _cdc_source_ts = s._cdc_source_ts, _cdc_deleted = s._cdc_deleted,
  _cdc_issues = s._cdc_issues, _cdc_unchanged = s._cdc_unchanged, _cdc_merged_at = TIMESTAMP '2026-03-10T12:06:02.000000Z'
WHEN MATCHED THEN UPDATE SET _cdc_merged_at = TIMESTAMP '2026-03-10T12:06:02.000000Z'
WHEN NOT MATCHED AND s._cdc_is_kept THEN
  INSERT (`id`, `day`, _cdc_order_token, _cdc_source_ts, _cdc_deleted, _cdc_issues, _cdc_unchanged, _cdc_merged_at)
  VALUES (s.`id`, s.`day`, s._cdc_order_token, s._cdc_source_ts, s._cdc_deleted, s._cdc_issues, s._cdc_unchanged, TIMESTAMP '2026-03-10T12:06:02.000000Z');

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

WITH
_cdc_changes AS (
  SELECT r.`id`, r.`day`,
    _cdc_order_token, _cdc_source_ts, _cdc_deleted,
    IF(_cdc_deleted, NULL, r._cdc_issues) AS _cdc_issues,
    IF(_cdc_deleted, NULL, r._cdc_unchanged) AS _cdc_unchanged,
    CAST(NULL AS STRING) AS _cdc_partial,
    IF(_cdc_op = 't', 'truncate', TO_JSON_STRING(STRUCT(r.`id` AS f0))) AS _cdc_key, _cdc_op, _cdc_record_id, _cdc_ingested_at,
    '' AS _cdc_source
  FROM `acme`.`cdc`.`public_t__changes` AS r
  WHERE _cdc_revision <= 9223372036854775807
)
SELECT MIN(_cdc_value) AS lowest, COUNTIF(_cdc_is_held) AS held, COUNTIF(NOT _cdc_is_held) AS sent
FROM (
  SELECT r.`day` AS _cdc_value, TRUE AS _cdc_is_held FROM `acme`.`cdc`.`public_t` AS r
  UNION ALL
  SELECT r.`day`, FALSE FROM _cdc_changes AS r
) AS p
WHERE _cdc_value IS NOT NULL
GROUP BY _cdc_value
ORDER BY lowest

-- ---------------------------------------------------------------------------

BEGIN TRANSACTION;

UPDATE `acme`.`cdc`.`_cdc_state_public_t`
SET runs = IF(runs = 0, runs + 1, ERROR('another run has merged this table')),
  format_version = 2,
  timeline = '{"mark":"evidence","boundaries":[],"snapshots":[],"samples":["1772323201000000 A1:A1:A1 s 1772323201000000 1772323201000000 kA1:A0:A0    ","1772323202000000 A2:A1:A2 s 1772323202000000 1772323202000000 kA2:A0:A0    "]}',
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
  SELECT r.`id`, r.`day`,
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
ON TO_JSON_STRING(STRUCT(_cdc_t.`id` AS f0)) = s._cdc_key AND (s.`day` IS NULL OR s.`day` < DATE '2026-03-02')
WHEN MATCHED AND NOT s._cdc_is_kept THEN DELETE
WHEN MATCHED AND s._cdc_differs AND s._cdc_is_held THEN UPDATE SET
  _cdc_order_token = s._cdc_order_token, _cdc_source_ts = s._cdc_source_ts, _cdc_deleted = s._cdc_deleted,
  _cdc_issues = s._cdc_issues, _cdc_unchanged = s._cdc_unchanged, _cdc_merged_at = TIMESTAMP '2026-03-10T12:06:02.000000Z'
WHEN MATCHED AND s._cdc_differs THEN UPDATE SET
  `day` = s.`day`,
  _cdc_order_token = s._cdc_order_token, _cdc_source_ts = s._cdc_source_ts, _cdc_deleted = s._cdc_deleted,
  _cdc_issues = s._cdc_issues, _cdc_unchanged = s._cdc_unchanged, _cdc_merged_at = TIMESTAMP '2026-03-10T12:06:02.000000Z'
WHEN MATCHED THEN UPDATE SET _cdc_merged_at = TIMESTAMP '2026-03-10T12:06:02.000000Z'
WHEN NOT MATCHED AND s._cdc_is_kept AND NOT s._cdc_was_held AND (s.`day` IS NULL OR s.`day` < DATE '2026-03-02') THEN
  INSERT (`id`, `day`, _cdc_order_token, _cdc_source_ts, _cdc_deleted, _cdc_issues, _cdc_unchanged, _cdc_merged_at)
  VALUES (s.`id`, s.`day`, s._cdc_order_token, s._cdc_source_ts, s._cdc_deleted, s._cdc_issues, s._cdc_unchanged, TIMESTAMP '2026-03-10T12:06:02.000000Z');

MERGE INTO `acme`.`cdc`.`public_t` AS _cdc_t
USING _cdc_batch AS s
ON TO_JSON_STRING(STRUCT(_cdc_t.`id` AS f0)) = s._cdc_key AND s.`day` >= DATE '2026-03-02'
WHEN MATCHED AND NOT s._cdc_is_kept THEN DELETE
WHEN MATCHED AND s._cdc_differs AND s._cdc_is_held THEN UPDATE SET
  _cdc_order_token = s._cdc_order_token, _cdc_source_ts = s._cdc_source_ts, _cdc_deleted = s._cdc_deleted,
  _cdc_issues = s._cdc_issues, _cdc_unchanged = s._cdc_unchanged, _cdc_merged_at = TIMESTAMP '2026-03-10T12:06:02.000000Z'
WHEN MATCHED AND s._cdc_differs THEN UPDATE SET
  `day` = s.`day`,
  _cdc_order_token = s._cdc_order_token, _cdc_source_ts = s._cdc_source_ts, _cdc_deleted = s._cdc_deleted,
  _cdc_issues = s._cdc_issues, _cdc_unchanged = s._cdc_unchanged, _cdc_merged_at = TIMESTAMP '2026-03-10T12:06:02.000000Z'
WHEN MATCHED THEN UPDATE SET _cdc_merged_at = TIMESTAMP '2026-03-10T12:06:02.000000Z'
WHEN NOT MATCHED AND s._cdc_is_kept AND NOT s._cdc_was_held AND s.`day` >= DATE '2026-03-02' THEN
  INSERT (`id`, `day`, _cdc_order_token, _cdc_source_ts, _cdc_deleted, _cdc_issues, _cdc_unchanged, _cdc_merged_at)
  VALUES (s.`id`, s.`day`, s._cdc_order_token, s._cdc_source_ts, s._cdc_deleted, s._cdc_issues, s._cdc_unchanged, TIMESTAMP '2026-03-10T12:06:02.000000Z');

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
