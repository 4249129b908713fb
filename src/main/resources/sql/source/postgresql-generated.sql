SELECT k.number{{#values}}, to_jsonb({{.}})::text AS v{{-index}}{{/values}}
FROM jsonb_array_elements(CAST(? AS jsonb)) WITH ORDINALITY AS k (key, number)
JOIN {{table}} AS t ON {{#keys}}{{^-first}} AND {{/-first}}t.{{name}} = CAST(k.key ->> 'k{{-index}}' AS {{type}}){{/keys}}
