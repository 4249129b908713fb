{{! Each step is safe by itself. The log goes first, so that no merge brings the rows back, and outside the transaction,
    where BigQuery would not touch rows that were streamed lately. Raising the count stops a merge that has read them.
    Counts of rows that were seen no longer tell whether anything is new. }}
{{>erase-keys}}

{{#state}}
UPDATE {{.}} SET runs = runs + 1, seen_rows = -1, filled_rows = -1 WHERE TRUE;

{{/state}}
DELETE FROM {{log}} AS r
WHERE _cdc_op NOT IN ('t', 'l') AND {{keyInLog}} IN (SELECT _cdc_key FROM _cdc_erased){{#until}} AND {{tokenInLog}} < {{.}}{{/until}};

{{! An update that moved the row to another key holds what it replaced. }}
UPDATE {{log}} AS r SET _cdc_before = NULL
WHERE _cdc_op = 'u' AND _cdc_before IS NOT NULL AND {{oldKeyInLog}} IN (SELECT _cdc_key FROM _cdc_erased){{#until}} AND {{tokenInLog}} < {{.}}{{/until}};

BEGIN TRANSACTION;
{{#state}}

UPDATE {{.}} SET runs = runs + 1, seen_rows = -1, filled_rows = -1, {{>set-restamp}} WHERE TRUE;
{{/state}}
{{#tables}}

DELETE FROM {{table}} AS r
WHERE {{#hasOp}}_cdc_op <> 't' AND {{/hasOp}}{{key}} IN (SELECT _cdc_key FROM _cdc_erased){{#until}} AND _cdc_order_token < {{.}}{{/until}};
{{/tables}}

COMMIT TRANSACTION;
