{{^isSplit}}
SELECT {{shown}},
  _cdc_valid_from, r.{{end}} AS _cdc_valid_to, r.{{end}} IS NULL AS _cdc_is_current,
  _cdc_op, _cdc_order_token, _cdc_source_ts, _cdc_issues, _cdc_merged_at
FROM {{versions}} AS r
WHERE {{#changesOnly}}_cdc_changed{{/changesOnly}}{{^changesOnly}}NOT _cdc_deleted{{/changesOnly}}
{{/isSplit}}
{{#isSplit}}
WITH
{{>with-periods}},
_cdc_started AS (
  SELECT r.*,
    MAX(IF(_cdc_lasted, _cdc_start, _cdc_valid_from)) OVER (
      PARTITION BY {{byKey}} ORDER BY _cdc_order_token, _cdc_first ROWS UNBOUNDED PRECEDING) AS _cdc_from
  FROM _cdc_parts AS r
  WHERE NOT _cdc_deleted
),
_cdc_split AS (
  SELECT r.*, LEAD(_cdc_from) OVER (PARTITION BY {{byKey}}, _cdc_order_token ORDER BY _cdc_first) AS _cdc_split_at
  FROM _cdc_started AS r
)
SELECT {{shown}},
  _cdc_from AS _cdc_valid_from, COALESCE(_cdc_split_at, IF(r._cdc_valid_to < _cdc_from, _cdc_from, r._cdc_valid_to)) AS _cdc_valid_to,
  _cdc_split_at IS NULL AND r._cdc_valid_to IS NULL AS _cdc_is_current,
  _cdc_op, _cdc_order_token, _cdc_source_ts, _cdc_issues,
  {{! A version's interval here depends on its key's other versions. }}
  MAX(_cdc_merged_at) OVER (PARTITION BY {{byKey}}) AS _cdc_merged_at{{#changesOnly}}, _cdc_first{{/changesOnly}}
FROM _cdc_split AS r
{{/isSplit}}
