{{>erase-keys}}

{{! A copy keeps its record's id. An update that moves a row has a delete with the same one, which is another key's. }}
SELECT DISTINCT {{otherKey}}
FROM {{otherLog}} AS r
WHERE _cdc_op NOT IN ('t', 'l', 'd') AND _cdc_record_id IN (
  SELECT _cdc_record_id FROM {{log}} AS r
  WHERE NOT _cdc_deleted AND {{keyInLog}} IN (SELECT _cdc_key FROM _cdc_erased));
