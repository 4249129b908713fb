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
  WHERE _cdc_revision <= 9223372036854775807
),
_cdc_shaped AS (SELECT r.`id` AS `id`, r.`_cdc_order_token` AS `_cdc_order_token`, r.`_cdc_source_ts` AS `_cdc_source_ts`, r.`_cdc_issues` AS `_cdc_issues`, r.`_cdc_record_id` AS `_cdc_record_id`, r.`_cdc_merged_at` AS `_cdc_merged_at` FROM `acme`.`cdc`.`public_t` AS r),
_cdc_stored AS (SELECT r.*, r.`_cdc_record_id` AS _cdc_key, REPLACE(TO_JSON_STRING(STRUCT(r.`id` AS f0, r._cdc_order_token AS f1)), '[]', 'null') AS _cdc_values FROM _cdc_shaped AS r),
_cdc_tail AS (
  SELECT COUNT(*) AS _cdc_rows, MIN(IF(_cdc_op = 'l', _cdc_source_ts, NULL)) AS _cdc_late
  FROM `acme`.`cdc`.`public_t__changes`
  WHERE _cdc_ingested_at >= TIMESTAMP '2026-03-10T12:01:02.000000Z'
),
_cdc_unmerged AS (
  SELECT IF(_cdc_rows = 0, NULL, IF(_cdc_late < TIMESTAMP '2026-03-10T12:01:02.000000Z', _cdc_late, TIMESTAMP '2026-03-10T12:01:02.000000Z')) AS _cdc_since
  FROM _cdc_tail
),
_cdc_logged AS (SELECT r.*, REPLACE(TO_JSON_STRING(STRUCT(r.`id` AS f0, r._cdc_order_token AS f1)), '[]', 'null') AS _cdc_values FROM _cdc_changes AS r WHERE NOT _cdc_deleted),
_cdc_times AS (
  SELECT r.`_cdc_record_id`, _cdc_key, 0 AS _cdc_micros, FALSE AS _cdc_held
  FROM _cdc_logged AS r CROSS JOIN _cdc_unmerged
  WHERE (_cdc_ingested_at >= _cdc_since) IS NOT TRUE
  UNION ALL
  SELECT r.`_cdc_record_id`, _cdc_key, 0, TRUE FROM _cdc_stored AS r
),
_cdc_covered AS (
  SELECT r.*,
    (_cdc_micros - MAX(IF(_cdc_held, _cdc_micros, NULL)) OVER (PARTITION BY _cdc_key ORDER BY _cdc_micros) <= 86400000000
      OR MIN(IF(_cdc_held, _cdc_micros, NULL)) OVER (PARTITION BY _cdc_key ORDER BY _cdc_micros DESC) - _cdc_micros <= 86400000000
    ) IS TRUE AS _cdc_is_covered
  FROM _cdc_times AS r
),
_cdc_faults AS (
  SELECT r.`_cdc_record_id`, _cdc_key, 'duplicate-key' AS _cdc_fault
  FROM _cdc_stored AS r
  WHERE _cdc_key IS NOT NULL
  QUALIFY COUNT(*) OVER (PARTITION BY _cdc_key) > 1
  UNION ALL
  SELECT r.`_cdc_record_id`, _cdc_key, 'different-row'
  FROM _cdc_stored AS r
  WHERE EXISTS (SELECT 1 FROM _cdc_logged AS l WHERE l._cdc_key = r._cdc_key AND l._cdc_order_token = r._cdc_order_token)
    AND NOT EXISTS (SELECT 1 FROM _cdc_logged AS l WHERE l._cdc_key = r._cdc_key AND l._cdc_values = r._cdc_values)
  UNION ALL
  SELECT r.`_cdc_record_id`, _cdc_key, 'extra-row'
  FROM _cdc_stored AS r
  WHERE _cdc_order_token IS NOT NULL
    AND NOT EXISTS (SELECT 1 FROM _cdc_logged AS l WHERE l._cdc_key = r._cdc_key)
  UNION ALL
  SELECT r.`_cdc_record_id`, _cdc_key, 'missing-row'
  FROM _cdc_covered AS r
  WHERE NOT _cdc_held AND NOT _cdc_is_covered
)
SELECT r.`_cdc_record_id`, _cdc_fault, COUNT(*) OVER (PARTITION BY _cdc_fault) AS _cdc_count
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
  SELECT r.`id`,
    _cdc_order_token, _cdc_source_ts, _cdc_deleted,
    IF(_cdc_deleted, NULL, r._cdc_issues) AS _cdc_issues,
    IF(_cdc_deleted, NULL, r._cdc_unchanged) AS _cdc_unchanged,
    CAST(NULL AS STRING) AS _cdc_partial,
    IF(_cdc_op = 't', 'truncate', TO_JSON_STRING(STRUCT(r.`id` AS f0))) AS _cdc_key, _cdc_op, _cdc_record_id, _cdc_ingested_at,
    '' AS _cdc_source
  FROM `acme`.`cdc`.`public_t__changes` AS r
  WHERE _cdc_revision <= 9223372036854775807
),
_cdc_shaped AS (SELECT r.`id` AS `id`, r.`_cdc_order_token` AS `_cdc_order_token`, r.`_cdc_source_ts` AS `_cdc_source_ts`, r.`_cdc_issues` AS `_cdc_issues`, r.`_cdc_record_id` AS `_cdc_record_id`, r.`_cdc_merged_at` AS `_cdc_merged_at` FROM `acme`.`cdc`.`public_t` AS r),
_cdc_stored AS (SELECT r.*, TO_JSON_STRING(STRUCT(r.`id` AS f0)) AS _cdc_key, REPLACE(TO_JSON_STRING(STRUCT(r.`id` AS f0, r._cdc_order_token AS f1)), '[]', 'null') AS _cdc_values FROM _cdc_shaped AS r),
_cdc_tail AS (
  SELECT COUNT(*) AS _cdc_rows, MIN(IF(_cdc_op = 'l', _cdc_source_ts, NULL)) AS _cdc_late
  FROM `acme`.`cdc`.`public_t__changes`
  WHERE _cdc_ingested_at >= TIMESTAMP '2026-03-10T12:01:03.000000Z'
),
_cdc_unmerged AS (
  SELECT IF(_cdc_rows = 0, NULL, IF(_cdc_late < TIMESTAMP '2026-03-10T12:01:03.000000Z', _cdc_late, TIMESTAMP '2026-03-10T12:01:03.000000Z')) AS _cdc_since
  FROM _cdc_tail
),
_cdc_logged AS (SELECT r.*, REPLACE(TO_JSON_STRING(STRUCT(r.`id` AS f0, r._cdc_order_token AS f1)), '[]', 'null') AS _cdc_values FROM _cdc_changes AS r WHERE NOT _cdc_deleted),
_cdc_times AS (
  SELECT r.`id`, _cdc_key, UNIX_MICROS(_cdc_source_ts) AS _cdc_micros, FALSE AS _cdc_held
  FROM _cdc_logged AS r CROSS JOIN _cdc_unmerged
  WHERE (_cdc_ingested_at >= _cdc_since) IS NOT TRUE
  UNION ALL
  SELECT r.`id`, _cdc_key, UNIX_MICROS(_cdc_source_ts), TRUE FROM _cdc_stored AS r
),
_cdc_covered AS (
  SELECT r.*,
    (_cdc_micros - MAX(IF(_cdc_held, _cdc_micros, NULL)) OVER (PARTITION BY _cdc_key ORDER BY _cdc_micros) <= 86400000000
      OR MIN(IF(_cdc_held, _cdc_micros, NULL)) OVER (PARTITION BY _cdc_key ORDER BY _cdc_micros DESC) - _cdc_micros <= 86400000000
    ) IS TRUE AS _cdc_is_covered
  FROM _cdc_times AS r
),
_cdc_faults AS (
  SELECT r.`id`, _cdc_key, 'duplicate-key' AS _cdc_fault
  FROM _cdc_stored AS r
  WHERE _cdc_key IS NOT NULL
  QUALIFY UNIX_MICROS(_cdc_source_ts) - LAG(UNIX_MICROS(_cdc_source_ts)) OVER (PARTITION BY _cdc_key ORDER BY _cdc_source_ts) <= 86400000000
  UNION ALL
  SELECT r.`id`, _cdc_key, 'different-row'
  FROM _cdc_stored AS r
  WHERE EXISTS (SELECT 1 FROM _cdc_logged AS l WHERE l._cdc_key = r._cdc_key AND l._cdc_order_token = r._cdc_order_token)
    AND NOT EXISTS (SELECT 1 FROM _cdc_logged AS l WHERE l._cdc_key = r._cdc_key AND l._cdc_values = r._cdc_values)
  UNION ALL
  SELECT r.`id`, _cdc_key, 'extra-row'
  FROM _cdc_stored AS r
  WHERE _cdc_order_token IS NOT NULL
    AND NOT EXISTS (SELECT 1 FROM _cdc_logged AS l WHERE l._cdc_key = r._cdc_key AND l._cdc_source_ts = r._cdc_source_ts)
  UNION ALL
  SELECT r.`id`, _cdc_key, 'missing-row'
  FROM _cdc_covered AS r
  WHERE NOT _cdc_held AND NOT _cdc_is_covered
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
    COUNTIF(_cdc_op <> 'l' OR _cdc_ingested_at < TIMESTAMP '2026-03-10T12:06:03.000000Z') AS tail_rows,
    MIN(IF(_cdc_op <> 'l' AND _cdc_ingested_at >= TIMESTAMP '2026-03-10T12:06:03.000000Z', _cdc_ingested_at, NULL)) AS oldest_new,
    MAX(IF(_cdc_op <> 'l', _cdc_ingested_at, NULL)) AS newest_change
  FROM `acme`.`cdc`.`public_t__changes`
  WHERE _cdc_ingested_at >= TIMESTAMP '2026-03-10T12:01:03.000000Z'
) AS tail
CROSS JOIN (
  SELECT COUNT(*) AS live_rows, COUNT(_cdc_issues) AS issues
  FROM `acme`.`cdc`.`public_t`
) AS held
