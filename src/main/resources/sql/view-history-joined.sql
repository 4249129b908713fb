{{! Whether a version differs from the one before was judged on the values as they were sent. After a schema change two
    neighbours may show the same, and are then one. An insert follows a delete, so it is never joined to another change. }}
WITH
_cdc_shown AS (
{{>view-history}}
),
_cdc_keyed AS (
  SELECT r.*, {{trackedAsShown}} AS _cdc_tracked,
    ROW_NUMBER() OVER (
      PARTITION BY {{byKey}} ORDER BY _cdc_valid_from, _cdc_is_current, _cdc_valid_to, _cdc_order_token{{#isSplit}}, _cdc_first{{/isSplit}}) AS _cdc_number
  FROM _cdc_shown AS r
),
_cdc_marked AS (
  SELECT r.*,
    LAG(_cdc_valid_to) OVER w = _cdc_valid_from AND LAG(_cdc_tracked) OVER w = _cdc_tracked
      AND (_cdc_op <> 'c' OR LAG(_cdc_order_token) OVER w = _cdc_order_token) AS _cdc_repeats
  FROM _cdc_keyed AS r
  WINDOW w AS (PARTITION BY {{byKey}} ORDER BY _cdc_number)
),
_cdc_grouped AS (
  SELECT r.*, SUM(IF(_cdc_repeats, 0, 1)) OVER (PARTITION BY {{byKey}} ORDER BY _cdc_number) AS _cdc_group
  FROM _cdc_marked AS r
),
_cdc_ended AS (
  SELECT r.*, FIRST_VALUE(_cdc_valid_to) OVER (PARTITION BY {{byKey}}, _cdc_group ORDER BY _cdc_number DESC) AS _cdc_until,
    {{! A late version may join or part two others. }}
    MAX(_cdc_merged_at) OVER (PARTITION BY {{byKey}}) AS _cdc_key_merged_at
  FROM _cdc_grouped AS r
)
SELECT {{#list}}r{{/list}},
  _cdc_valid_from, _cdc_until AS _cdc_valid_to, _cdc_until IS NULL AS _cdc_is_current,
  _cdc_op, _cdc_order_token, _cdc_source_ts, _cdc_issues, _cdc_key_merged_at AS _cdc_merged_at
FROM _cdc_ended AS r
WHERE _cdc_repeats IS NOT TRUE
