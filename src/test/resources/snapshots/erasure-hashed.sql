SELECT COUNT(*) AS row_count FROM `acme`.`cdc`.`public_t__changes` AS r WHERE REGEXP_REPLACE(CAST(r.`id` AS STRING), '^[0-9a-f]{64}$', '') <> ''

-- ---------------------------------------------------------------------------

CREATE TEMP TABLE _cdc_erased AS SELECT TO_JSON_STRING(STRUCT(REPLACE(REPLACE(SPLIT(SPLIT(_cdc_given, ';0@=')[SAFE_ORDINAL(2)], ';')[SAFE_ORDINAL(1)], '%3B', ';'), '%25', '%') AS f0)) AS _cdc_key FROM UNNEST([';0@=a98be29a731a0359706f0cb28d9a595f2c748656b4f47129b7bb06d97773982a']) AS _cdc_given;

WITH _cdc_rows AS (
  SELECT 'public_t__changes' AS _cdc_table, _cdc_order_token, _cdc_source_ts, _cdc_ingested_at, _cdc_record_id,
    _cdc_op <> 't' AND TO_JSON_STRING(STRUCT(r.`id` AS f0)) IN (SELECT _cdc_key FROM _cdc_erased) AS _cdc_goes
  FROM `acme`.`cdc`.`public_t__changes` AS r
  WHERE _cdc_op <> 'l'
  UNION ALL
  SELECT 'public_t', _cdc_order_token, _cdc_source_ts, CAST(NULL AS TIMESTAMP), CAST(NULL AS STRING),
    TO_JSON_STRING(STRUCT(r.`id` AS f0)) IN (SELECT _cdc_key FROM _cdc_erased)
  FROM `acme`.`cdc`.`public_t` AS r
  UNION ALL
  SELECT '_cdc_tombstones_public_t', _cdc_order_token, _cdc_source_ts, CAST(NULL AS TIMESTAMP), CAST(NULL AS STRING),
    TO_JSON_STRING(STRUCT(r.`id` AS f0)) IN (SELECT _cdc_key FROM _cdc_erased)
  FROM `acme`.`cdc`.`_cdc_tombstones_public_t` AS r
)
SELECT _cdc_table AS table_name,
  IF(_cdc_goes AND SPLIT(r._cdc_order_token, '.')[SAFE_ORDINAL(2)] = ':' AND NOT STARTS_WITH(SPLIT(r._cdc_order_token, '.')[SAFE_ORDINAL(3)], 'm')
    AND NOT STARTS_WITH(_cdc_record_id, 'pubsub:1'), REGEXP_REPLACE(r._cdc_record_id, '#[^#]*$', ''), NULL) AS message_id,
  COUNTIF(_cdc_goes) AS row_count,
  MAX(IF(_cdc_goes, _cdc_source_ts, NULL)) AS newest_own,
  MAX(_cdc_source_ts) AS newest,
  MAX(_cdc_ingested_at) AS arrived,
  MAX(IF(SPLIT(r._cdc_order_token, '.')[SAFE_ORDINAL(2)] = ':', ':.' || SPLIT(r._cdc_order_token, '.')[SAFE_ORDINAL(3)], SPLIT(r._cdc_order_token, '.')[SAFE_ORDINAL(2)])) AS highest
FROM _cdc_rows AS r
GROUP BY 1, 2;
