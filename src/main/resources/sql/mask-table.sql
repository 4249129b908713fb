UPDATE {{table}} AS r SET
{{#columns}}
  {{column}} = {{hidden}}{{^-last}},{{/-last}}
{{/columns}}
WHERE {{>mask-is-clear}};
