CREATE TABLE IF NOT EXISTS `acme`.`cdc`.`_cdc_state_public_t` AS
SELECT
  2 AS format_version,
  CAST(0 AS INT64) AS runs,
  '' AS built_by,
  '' AS built_as,
  CAST(NULL AS TIMESTAMP) AS checkpoint,
  CAST(NULL AS TIMESTAMP) AS last_run,
  CAST(0 AS INT64) AS seen_rows,
  CAST(NULL AS TIMESTAMP) AS newest_row,
  '' AS newest_truncate,
  CAST(NULL AS TIMESTAMP) AS cleaned_at,
  CAST(NULL AS TIMESTAMP) AS cleaned_through,
  FALSE AS trimmed,
  FALSE AS expired,
  CAST(NULL AS TIMESTAMP) AS filled_through,
  CAST(0 AS INT64) AS filled_rows,
  '' AS newest_move,
  '' AS timeline,
  '' AS doubts,
  FALSE AS has_tombstones,
  CAST(NULL AS TIMESTAMP) AS restamped_at

-- ---------------------------------------------------------------------------

UPDATE `acme`.`cdc`.`_cdc_state_public_t` SET runs = runs + 1 WHERE TRUE

-- ---------------------------------------------------------------------------

UPDATE `acme`.`cdc`.`public_t` AS _cdc_t SET _cdc_typed_6ca9ede65d18 = CAST(`t` AS STRING) WHERE TRUE;
ALTER TABLE `acme`.`cdc`.`public_t` RENAME COLUMN `t` TO _cdc_untyped_6ca9ede65d18, RENAME COLUMN _cdc_typed_6ca9ede65d18 TO `t`;
ALTER TABLE `acme`.`cdc`.`public_t` DROP COLUMN _cdc_untyped_6ca9ede65d18;
