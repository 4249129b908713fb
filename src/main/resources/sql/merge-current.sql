{{#staged}}
CREATE TEMP TABLE _cdc_batch AS
{{>batch-current}};

{{/staged}}
{{#currentSlices}}
{{! No column can have the target's alias as its name, which SET would take for the whole row. }}
MERGE INTO {{current}} AS _cdc_t
USING {{#staged}}_cdc_batch{{/staged}}{{^staged}}(
{{>batch-current}}
){{/staged}} AS s
ON {{#key}}_cdc_t{{/key}} = s._cdc_key{{#bounds}}_cdc_t{{/bounds}}{{matches}}
WHEN MATCHED AND NOT s._cdc_is_kept THEN DELETE
{{! The row keeps its values, which the fold has not read. }}
WHEN MATCHED AND s._cdc_differs AND s._cdc_is_held THEN UPDATE SET
{{#columns}}
{{#isCarried}}
  {{name}} = s.{{name}},
{{/isCarried}}
{{/columns}}
{{>set-own-columns}}

WHEN MATCHED AND s._cdc_differs THEN UPDATE SET
{{#columns}}
{{^isKey}}
  {{name}} = s.{{name}},
{{/isKey}}
{{/columns}}
{{>set-own-columns}}

{{#restamps}}
WHEN MATCHED THEN UPDATE SET _cdc_merged_at = {{stamp}}
{{/restamps}}
WHEN NOT MATCHED AND s._cdc_is_kept{{inserts}} THEN
  INSERT ({{#list}}{{/list}}, _cdc_order_token, _cdc_source_ts, _cdc_deleted, _cdc_issues, _cdc_unchanged, _cdc_merged_at)
  VALUES ({{#list}}s{{/list}}, s._cdc_order_token, s._cdc_source_ts, s._cdc_deleted, s._cdc_issues, s._cdc_unchanged, {{stamp}});
{{^-last}}

{{/-last}}
{{/currentSlices}}
{{#buries}}

{{>merge-tombstones}}
{{/buries}}
{{#tombstoneRows}}
{{#expired}}

DELETE FROM {{tombstones}} AS r WHERE _cdc_merged_at < {{.}}{{#slice}}r{{/slice}};
{{/expired}}
{{/tombstoneRows}}
