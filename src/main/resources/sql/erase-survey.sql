{{>erase-keys}}

WITH _cdc_rows AS (
  SELECT {{logName}} AS _cdc_table, _cdc_order_token, _cdc_source_ts, _cdc_ingested_at, _cdc_record_id,
    _cdc_op <> 't' AND {{keyInLog}} IN (SELECT _cdc_key FROM _cdc_erased) AS _cdc_goes
  FROM {{log}} AS r
  WHERE _cdc_op <> 'l'{{#until}} AND {{tokenInLog}} < {{.}}{{/until}}
{{#tables}}
  UNION ALL
  SELECT {{name}}, _cdc_order_token, _cdc_source_ts, {{noTime}}, {{#hasRecordId}}_cdc_record_id{{/hasRecordId}}{{^hasRecordId}}{{noText}}{{/hasRecordId}},
    {{#hasOp}}_cdc_op <> 't' AND {{/hasOp}}{{key}} IN (SELECT _cdc_key FROM _cdc_erased)
  FROM {{table}} AS r{{#until}} WHERE _cdc_order_token < {{.}}{{/until}}
{{/tables}}
)
SELECT _cdc_table AS table_name,
  IF(_cdc_goes AND {{^plain}}{{position}} = ':' AND {{/plain}}NOT STARTS_WITH({{transport}}, 'm')
    AND NOT STARTS_WITH(_cdc_record_id, 'pubsub:1'), {{message}}, NULL) AS message_id,
  COUNTIF(_cdc_goes) AS row_count,
  MAX(IF(_cdc_goes, _cdc_source_ts, NULL)) AS newest_own,
  MAX(_cdc_source_ts) AS newest,
  MAX(_cdc_ingested_at) AS arrived,
  MAX(IF({{position}} = ':', ':.' || {{transport}}, {{position}})) AS highest
FROM _cdc_rows AS r
GROUP BY 1, 2;
