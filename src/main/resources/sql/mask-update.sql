{{! The log goes first, as for an erasure. Raising the count stops a merge that has read the clear values. }}
{{#log}}
{{>mask-table}}

{{/log}}
BEGIN TRANSACTION;
{{#state}}

UPDATE {{.}} SET runs = runs + 1, {{>set-restamp}} WHERE TRUE;
{{/state}}
{{#tables}}

{{>mask-table}}
{{/tables}}

COMMIT TRANSACTION;
