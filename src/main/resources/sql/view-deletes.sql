{{! The keys that are deleted now, and a row 't' for the last merge that stamped every row. }}
SELECT {{#keyColumns}}r.{{name}}, {{/keyColumns}}'d' AS _cdc_op, r._cdc_source_ts, r._cdc_merged_at
{{#soft}}
FROM {{current}} AS r
WHERE r._cdc_deleted
{{/soft}}
{{^soft}}
FROM {{tombstones}} AS r
{{! A live row may have a tombstone, which it outranks. }}
WHERE {{#key}}r{{/key}} NOT IN (SELECT {{#key}}r{{/key}} FROM {{current}} AS r)
{{/soft}}
UNION ALL
SELECT {{#noKey}}{{.}}, {{/noKey}}'t', {{noTime}}, restamped_at
FROM {{state}}
WHERE restamped_at IS NOT NULL
