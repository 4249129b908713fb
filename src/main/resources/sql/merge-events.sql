{{#staged}}
CREATE TEMP TABLE _cdc_batch AS
{{>batch-events}};

{{/staged}}
{{#announcesRestamp}}
{{#currentRows}}
UPDATE {{current}} AS r SET _cdc_merged_at = {{stamp}} WHERE TRUE{{#slice}}r{{/slice}};
{{/currentRows}}

{{/announcesRestamp}}
{{#newEvents}}
INSERT INTO {{current}} ({{#columns}}{{name}}, {{/columns}}_cdc_order_token, _cdc_source_ts, _cdc_issues, _cdc_record_id, _cdc_merged_at)
{{#staged}}SELECT * FROM _cdc_batch AS r WHERE TRUE{{#slice}}r{{/slice}}{{/staged}}{{^staged}}{{>batch-events}}{{/staged}};
{{/newEvents}}
