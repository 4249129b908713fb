{{! CHECKSUM TABLE would keep writes waiting. }}
SELECT CONCAT(COUNT(*), ' ', COALESCE(SUM(CAST(CONV(LEFT(SHA2(CONCAT_WS(' '
  {{#columns}}, COALESCE(SHA2(CAST({{.}} AS BINARY), 224), '-'){{/columns}}), 224), 15), 16, 10) AS UNSIGNED)), 0)) AS digest
FROM {{table}}
