SELECT COUNT(*) AS row_count FROM {{log}} AS r WHERE {{withoutHash}} <> ''
