WITH{{#windowed}} RECURSIVE{{/windowed}}
{{>with-changes}},
{{>with-taken}}
SELECT {{#columns}}r.{{name}}, {{/columns}}_cdc_order_token, _cdc_source_ts, _cdc_issues, _cdc_record_id, {{stamp}} AS _cdc_merged_at
FROM _cdc_taken AS r
