{{! Only a merge of every key looks at the table for this. So a key that has come back may keep its tombstone, which
    its row outranks. }}
{{#tombstoneSlices}}
MERGE INTO {{tombstones}} AS _cdc_t
USING (
{{^everyKey}}
{{#keysOnly}}
WITH
{{>with-changes}},
{{>with-winners}}
{{/keysOnly}}
{{/everyKey}}
SELECT {{#keyColumns}}r.{{name}}, {{/keyColumns}}_cdc_key, _cdc_order_token, _cdc_source_ts,
  {{#soft}}FALSE{{/soft}}{{^soft}}_cdc_deleted AND NOT _cdc_purged{{/soft}} AS _cdc_is_buried
FROM {{#everyKey}}_cdc_batch{{/everyKey}}{{^everyKey}}_cdc_winners{{/everyKey}} AS r
) AS s
ON {{#key}}_cdc_t{{/key}} = s._cdc_key{{#bounds}}_cdc_t{{/bounds}}{{matches}}
WHEN MATCHED AND NOT s._cdc_is_buried THEN DELETE
WHEN MATCHED AND _cdc_t._cdc_order_token <> s._cdc_order_token THEN UPDATE SET
  _cdc_order_token = s._cdc_order_token, _cdc_source_ts = s._cdc_source_ts, _cdc_merged_at = {{stamp}}
WHEN NOT MATCHED AND s._cdc_is_buried{{inserts}} THEN
  INSERT ({{#keyColumns}}{{name}}, {{/keyColumns}}_cdc_order_token, _cdc_source_ts, _cdc_merged_at)
  VALUES ({{#keyColumns}}s.{{name}}, {{/keyColumns}}s._cdc_order_token, s._cdc_source_ts, {{stamp}});
{{/tombstoneSlices}}
{{#everyKey}}

UPDATE {{state}} SET has_tombstones = EXISTS (SELECT 1 FROM {{tombstones}}) WHERE TRUE;
{{/everyKey}}
