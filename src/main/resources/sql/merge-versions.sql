{{! Works out every version of the keys that changed, from the versions held and the new changes, and writes those
    that came out differently. Truncates are kept under the key 'truncate'. }}
{{#versionSlices}}
{{#asSent}}
MERGE INTO {{versions}} AS _cdc_t
USING (
WITH
{{#withVersions}}
{{>with-changes}},
{{/withVersions}}
_cdc_known AS (
  SELECT {{>as-candidate}}
  FROM _cdc_changes AS r
  WHERE NOT _cdc_deleted
  UNION ALL
  SELECT {{blankWithShard}},
    _cdc_order_token, _cdc_source_ts, TRUE, NULL, NULL, NULL, _cdc_key, _cdc_op, _cdc_record_id, {{>log-place}}
  FROM _cdc_changes AS r
  WHERE _cdc_deleted
  UNION ALL
  SELECT {{#list}}r{{/list}},
    _cdc_order_token, _cdc_source_ts, _cdc_deleted, {{ownIssues}},
    {{! The log may no longer say which columns a partial update had, and more may have come since. }}
    {{#partialUpdates}}IF(_cdc_partial IS NULL, _cdc_unchanged, {{#allBut}}_cdc_partial{{/allBut}}), _cdc_partial{{/partialUpdates}}{{^partialUpdates}}_cdc_unchanged, NULL{{/partialUpdates}},
    IF(_cdc_op = 't', 'truncate', {{#key}}r{{/key}}), _cdc_op, _cdc_record_id, 1
  FROM {{versions}} AS r
{{^everyKey}}
  WHERE ({{#key}}r{{/key}} IN (SELECT _cdc_key FROM _cdc_changes){{#bounds}}r{{/bounds}})
{{#hasTruncates}}
    OR (_cdc_op = 't'{{#keyColumns}}{{^repeated}} AND r.{{name}} IS NULL{{/repeated}}{{/keyColumns}})
{{/hasTruncates}}
{{/everyKey}}
),
{{! A time that was not believed, as the issues say, is that of the change's reading. Of several, the first is the nearest. }}
_cdc_timed AS (
  SELECT r.*,
    MIN(IF(_cdc_issues IS NULL, NULL, _cdc_source_ts)) OVER (PARTITION BY _cdc_key, _cdc_op, {{epoch}}, {{position}}) AS _cdc_first_read
  FROM _cdc_known AS r
),
_cdc_tokens AS (
  SELECT r.* {{except}} (_cdc_first_read) REPLACE (
    IF(_cdc_issues IS NULL OR STARTS_WITH({{position}}, ':'), _cdc_source_ts, _cdc_first_read) AS _cdc_source_ts)
  FROM _cdc_timed AS r
  WHERE TRUE
  QUALIFY ROW_NUMBER() OVER (PARTITION BY _cdc_key, _cdc_order_token ORDER BY _cdc_place DESC) = 1
),
{{! One change may have come several times; it ranks as its highest copy. }}
_cdc_copies AS (
  SELECT r.*,
    ROW_NUMBER() OVER (
      PARTITION BY _cdc_key, _cdc_op, IF(STARTS_WITH({{position}}, ':'), _cdc_record_id,
        {{epoch}} || {{position}} || {{sentValues}})
      ORDER BY _cdc_order_token DESC) > 1{{#hasRemovals}}
      {{! A row that the snapshot has did not vanish. }}
      OR ({{isRemoval}} AND COUNT(*) OVER (PARTITION BY _cdc_key, {{epoch}} || '.' || {{position}}) > 1){{/hasRemovals}} AS _cdc_repeat
  FROM _cdc_tokens AS r
),
{{#hasTruncates}}
_cdc_truncates AS (
  SELECT _cdc_order_token, _cdc_source_ts, LAG(_cdc_order_token, 1, '') OVER (ORDER BY _cdc_order_token) AS _cdc_previous
  FROM _cdc_copies
  WHERE _cdc_op = 't' AND NOT _cdc_repeat
),
{{! A truncate acts as a delete of each key that changed since the truncate before it. }}
_cdc_cuts AS (
  SELECT DISTINCT r._cdc_key, c._cdc_order_token, c._cdc_source_ts
  FROM _cdc_copies AS r
  JOIN _cdc_truncates AS c ON r._cdc_order_token > c._cdc_previous AND r._cdc_order_token < c._cdc_order_token
  WHERE r._cdc_op <> 't' AND NOT r._cdc_repeat
),
{{/hasTruncates}}
_cdc_candidates AS (
  SELECT r.* {{except}} (_cdc_repeat)
  FROM _cdc_copies AS r
  WHERE NOT _cdc_repeat
{{#hasTruncates}}
  UNION ALL
  SELECT {{#columns}}NULL,{{/columns}}
    _cdc_order_token, _cdc_source_ts, TRUE, NULL, NULL, NULL, _cdc_key, 'cut', NULL, 0
  FROM _cdc_cuts
{{/hasTruncates}}
),
{{#forHistory}}
{{>with-resolved}},
{{/forHistory}}
_cdc_following AS (
  SELECT r.*,
{{#hasRemovals}}
    {{! A removal may be folded before the row's own delete comes, and then says nothing, not even the time. }}
    LAG(_cdc_deleted, 1, FALSE) OVER (PARTITION BY _cdc_key ORDER BY _cdc_rank) AS _cdc_was_deleted,
{{/hasRemovals}}
    IF(_cdc_deleted, NULL, {{trackedValues}}) AS _cdc_tracked
{{#tombstoneDeletes}}
  {{! A tombstone's time is that of its sending, which may lie after the commit of a later change. }}
  FROM (
    SELECT r.*, MIN(_cdc_source_ts) OVER (PARTITION BY _cdc_key ORDER BY _cdc_rank DESC ROWS UNBOUNDED PRECEDING) AS _cdc_deleted_by
    FROM _cdc_resolved AS r
  ) AS r
{{/tombstoneDeletes}}
{{^tombstoneDeletes}}
  FROM _cdc_resolved AS r
{{/tombstoneDeletes}}
),
{{! A version never starts before the one that it follows, even where the source's clock ran backwards. }}
_cdc_starts AS (
  SELECT r.* {{except}} (_cdc_purged, _cdc_tracked{{#hasRemovals}}, _cdc_was_deleted{{/hasRemovals}}{{#tombstoneDeletes}}, _cdc_deleted_by{{/tombstoneDeletes}}),
    MAX({{#hasRemovals}}IF(_cdc_was_deleted AND {{isRemoval}}, NULL, {{changedAt}}){{/hasRemovals}}{{^hasRemovals}}{{changedAt}}{{/hasRemovals}}) OVER (PARTITION BY _cdc_key ORDER BY _cdc_rank ROWS UNBOUNDED PRECEDING) AS _cdc_valid_from,
    NOT _cdc_deleted AND _cdc_tracked IS DISTINCT FROM LAG(_cdc_tracked) OVER (PARTITION BY _cdc_key ORDER BY _cdc_rank) AS _cdc_changed
  FROM _cdc_following AS r
),
_cdc_intervals AS (
  SELECT r.*,
    LEAD(_cdc_valid_from) OVER (PARTITION BY _cdc_key ORDER BY _cdc_rank) AS _cdc_valid_to,
    MIN(IF(_cdc_changed OR _cdc_deleted, _cdc_valid_from, NULL)) OVER (
      PARTITION BY _cdc_key ORDER BY _cdc_rank DESC ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS _cdc_changed_until
  FROM _cdc_starts AS r
)
SELECT r.* {{except}} (_cdc_rank), FALSE AS _cdc_repeat
FROM _cdc_intervals AS r
WHERE _cdc_op {{#withTruncates}}<> 'cut'{{/withTruncates}}{{^withTruncates}}NOT IN ('cut', 't'){{/withTruncates}}
UNION ALL
SELECT r.* {{except}} (_cdc_repeat), NULL, FALSE, NULL, NULL, TRUE
FROM _cdc_copies AS r
WHERE _cdc_repeat
) AS s
ON IF(_cdc_t._cdc_op = 't', 'truncate', {{#key}}_cdc_t{{/key}}) = s._cdc_key AND _cdc_t._cdc_order_token = s._cdc_order_token{{#bounds}}_cdc_t{{/bounds}}{{matches}}
WHEN MATCHED AND s._cdc_repeat THEN DELETE
WHEN MATCHED AND (
  _cdc_t._cdc_valid_from <> s._cdc_valid_from
  OR _cdc_t._cdc_source_ts <> s._cdc_source_ts
  OR _cdc_t._cdc_valid_to IS DISTINCT FROM s._cdc_valid_to
  OR _cdc_t._cdc_changed <> s._cdc_changed
  OR _cdc_t._cdc_changed_until IS DISTINCT FROM s._cdc_changed_until
  OR _cdc_t._cdc_unchanged IS DISTINCT FROM s._cdc_unchanged
{{#moved}}
  OR {{#carriedValues}}_cdc_t{{/carriedValues}} <> {{#carriedValues}}s{{/carriedValues}}
{{/moved}}
{{#recopied}}
  OR {{#shownValues}}_cdc_t{{/shownValues}} <> {{#shownValues}}s{{/shownValues}}
{{/recopied}}
) THEN UPDATE SET
{{#columns}}
{{#isCarried}}
  {{name}} = s.{{name}},
{{/isCarried}}
{{#recopied}}
{{^isCarried}}
{{^isKey}}
  {{name}} = s.{{name}},
{{/isKey}}
{{/isCarried}}
{{/recopied}}
{{/columns}}
  _cdc_issues = s._cdc_issues, _cdc_unchanged = s._cdc_unchanged, _cdc_valid_from = s._cdc_valid_from,
  _cdc_valid_to = s._cdc_valid_to, _cdc_changed = s._cdc_changed, _cdc_changed_until = s._cdc_changed_until,
  _cdc_source_ts = s._cdc_source_ts, _cdc_merged_at = {{stamp}}
{{#newRecipe}}
WHEN MATCHED THEN UPDATE SET _cdc_merged_at = {{stamp}}
{{/newRecipe}}
WHEN NOT MATCHED AND NOT s._cdc_repeat{{inserts}} THEN
  INSERT ({{#list}}{{/list}}, _cdc_op, _cdc_deleted, _cdc_order_token, _cdc_source_ts, _cdc_issues, _cdc_unchanged,
    _cdc_record_id, _cdc_valid_from, _cdc_valid_to, _cdc_changed, _cdc_changed_until, _cdc_merged_at{{#partialUpdates}}, _cdc_partial{{/partialUpdates}})
  VALUES ({{#list}}s{{/list}}, s._cdc_op, s._cdc_deleted, s._cdc_order_token, s._cdc_source_ts, s._cdc_issues, s._cdc_unchanged,
    s._cdc_record_id, s._cdc_valid_from, s._cdc_valid_to, s._cdc_changed, s._cdc_changed_until, {{stamp}}{{#partialUpdates}}, s._cdc_partial{{/partialUpdates}});
{{/asSent}}
{{/versionSlices}}
