SELECT count(*) || ' ' || coalesce(sum(hashtextextended(ROW(t.*)::text, 0)), 0) AS digest FROM {{table}} AS t
