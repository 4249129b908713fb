SELECT '' AS table_name, 0 AS row_count FROM (SELECT 1) AS r WHERE FALSE
{{#log}}
UNION ALL SELECT {{name}}, COUNT(*) FROM {{table}} AS r WHERE {{>mask-is-clear}}
{{/log}}
{{#tables}}
UNION ALL SELECT {{name}}, COUNT(*) FROM {{table}} AS r WHERE {{>mask-is-clear}}
{{/tables}}
