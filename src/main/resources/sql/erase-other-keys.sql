{{! A copy keeps its change's token. Cleanup, or a run that was cut off, may have left a change in only one of the tables. }}
{{>erase-keys}}

WITH _cdc_tokens AS (
  SELECT {{withoutEpoch}} AS _cdc_token
  FROM (
    SELECT _cdc_order_token FROM {{log}} AS r WHERE {{keyInLog}} IN (SELECT _cdc_key FROM _cdc_erased)
{{#tables}}
    UNION ALL
    SELECT _cdc_order_token FROM {{table}} AS r WHERE {{key}} IN (SELECT _cdc_key FROM _cdc_erased)
{{/tables}}
  ) AS r
  {{! The deletes of all the rows that one snapshot lacks share a token. }}
  WHERE {{transport}} <> {{removal}}
)
{{#places}}
{{^-first}}
UNION DISTINCT
{{/-first}}
SELECT DISTINCT {{ownKey}} FROM {{table}} AS r WHERE {{withoutEpoch}} IN (SELECT _cdc_token FROM _cdc_tokens)
{{/places}}
