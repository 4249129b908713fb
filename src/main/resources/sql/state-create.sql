{{! One statement makes the table and its row, so that two first runs cannot leave two rows. }}
CREATE TABLE IF NOT EXISTS {{state}} AS
SELECT
  {{format}} AS format_version,
  CAST(0 AS INT64) AS runs,
  '' AS built_by,
  '' AS built_as,
  {{noTime}} AS checkpoint,
  {{noTime}} AS last_run,
  CAST(0 AS INT64) AS seen_rows,
  {{noTime}} AS newest_row,
  '' AS newest_truncate,
  {{noTime}} AS cleaned_at,
  {{noTime}} AS cleaned_through,
  FALSE AS trimmed,
  FALSE AS expired,
  {{noTime}} AS filled_through,
  CAST(0 AS INT64) AS filled_rows,
  '' AS newest_move,
  '' AS timeline,
  '' AS doubts,
  FALSE AS has_tombstones,
  {{noTime}} AS restamped_at
