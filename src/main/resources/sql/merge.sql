{{! One run of one table. Updating the state row first makes overlapping runs conflict, not insert a key twice. }}
BEGIN TRANSACTION;

UPDATE {{state}}
SET runs = IF(runs = {{runs}}, runs + 1, ERROR({{overtaken}})){{#finishes}},
  format_version = {{format}},
  timeline = {{timeline}},
  built_by = {{identity}},
  built_as = {{recipe}},
  checkpoint = {{started}},
  last_run = {{stamp}},
{{#announcesRestamp}}
  restamped_at = {{stamp}},
{{/announcesRestamp}}
  seen_rows = {{seenRows}},
  newest_row = {{newestRow}},
  has_tombstones = {{hasTombstones}},
  newest_truncate = {{truncated}}{{/finishes}}
WHERE TRUE;
{{#emptied}}
{{#slices}}

{{! A row without a token is the user's own. }}
DELETE FROM {{table}} AS r WHERE _cdc_order_token IS NOT NULL{{#slice}}r{{/slice}};
{{/slices}}
{{/emptied}}
{{#reordering}}
{{>merge-reorder}}
{{/reordering}}
{{#dropsTruncates}}

{{! They were merged while the table had one source, and would end every source's versions. }}
DELETE FROM {{versions}} WHERE _cdc_op = 't';
{{/dropsTruncates}}
{{#hasHistory}}

{{>merge-versions}}
{{/hasHistory}}
{{#finishes}}
{{#stored}}

{{#keyed}}
{{>merge-current}}
{{/keyed}}
{{^keyed}}
{{>merge-events}}
{{/keyed}}
{{/stored}}
{{/finishes}}

COMMIT TRANSACTION;
{{#finishes}}
{{#stored}}
{{#staged}}

{{#keyed}}
SELECT
  COUNTIF(_cdc_is_live AND NOT _cdc_was_live) AS inserted,
  COUNTIF(_cdc_is_live AND _cdc_was_live AND _cdc_differs) AS updated,
  COUNTIF(_cdc_was_live AND NOT _cdc_is_live) AS deleted
FROM _cdc_batch;
{{/keyed}}
{{^keyed}}
SELECT COUNT(*) AS inserted FROM _cdc_batch;
{{/keyed}}
{{/staged}}
{{/stored}}
{{/finishes}}
