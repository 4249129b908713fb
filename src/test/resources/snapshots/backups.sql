CREATE TABLE IF NOT EXISTS `acme`.`cdc`.`_cdc_backups_public_t` AS
SELECT
  1 AS format_version,
  CAST(0 AS INT64) AS snapshot_attempts,
  '' AS snapshot_place,
  CAST(NULL AS TIMESTAMP) AS snapshot_started_at,
  CAST(NULL AS TIMESTAMP) AS snapshot_taken_at,
  CAST(NULL AS TIMESTAMP) AS snapshot_kept_until,
  CAST(0 AS INT64) AS export_attempts,
  '' AS export_place,
  CAST(NULL AS TIMESTAMP) AS export_started_at,
  CAST(NULL AS TIMESTAMP) AS export_taken_at,
  CAST(NULL AS TIMESTAMP) AS export_kept_until;

UPDATE `acme`.`cdc`.`_cdc_backups_public_t`
SET snapshot_attempts = IF(snapshot_attempts = 0, snapshot_attempts + 1, ERROR('another run is taking this backup')),
  snapshot_taken_at = IF(snapshot_place = 'saved', snapshot_taken_at, NULL),
  snapshot_place = 'saved',
  snapshot_started_at = TIMESTAMP '2026-03-10T12:06:02.000000Z'
WHERE TRUE;

-- ---------------------------------------------------------------------------

CREATE SNAPSHOT TABLE `saved`.`cdc_public_t_20260310T120602Z_state` CLONE `acme`.`cdc`.`_cdc_state_public_t` OPTIONS (expiration_timestamp = TIMESTAMP '2026-03-24T12:06:02.000000Z');

CREATE SNAPSHOT TABLE `saved`.`cdc_public_t_20260310T120602Z_current` CLONE `acme`.`cdc`.`public_t` OPTIONS (expiration_timestamp = TIMESTAMP '2026-03-24T12:06:02.000000Z');

CREATE SNAPSHOT TABLE `saved`.`cdc_public_t_20260310T120602Z_tombstones` CLONE `acme`.`cdc`.`_cdc_tombstones_public_t` OPTIONS (expiration_timestamp = TIMESTAMP '2026-03-24T12:06:02.000000Z');

CREATE SNAPSHOT TABLE `saved`.`cdc_public_t_20260310T120602Z_log` CLONE `acme`.`cdc`.`public_t__changes` OPTIONS (expiration_timestamp = TIMESTAMP '2026-03-24T12:06:02.000000Z');

CREATE TABLE `saved`.`cdc_public_t_20260310T120602Z_recent` OPTIONS (expiration_timestamp = TIMESTAMP '2026-03-24T12:06:02.000000Z') AS
SELECT * FROM `acme`.`cdc`.`public_t__changes` WHERE _cdc_ingested_at >= TIMESTAMP '2026-03-10T09:06:02.000000Z';

CREATE TABLE `saved`.`cdc_public_t_20260310T120602Z_restore` OPTIONS (expiration_timestamp = TIMESTAMP '2026-03-24T12:06:02.000000Z') AS
SELECT IF(newer_rows = 0, 'CREATE TABLE IF NOT EXISTS `acme`.`cdc`.`_cdc_state_public_t` CLONE `saved`.`cdc_public_t_20260310T120602Z_state` OPTIONS (description = \'\');\n\nCREATE TABLE IF NOT EXISTS `acme`.`cdc`.`public_t` CLONE `saved`.`cdc_public_t_20260310T120602Z_current` OPTIONS (description = \'\');\n\nCREATE TABLE IF NOT EXISTS `acme`.`cdc`.`_cdc_tombstones_public_t` CLONE `saved`.`cdc_public_t_20260310T120602Z_tombstones` OPTIONS (description = \'\');\n\nCREATE TABLE IF NOT EXISTS `acme`.`cdc`.`public_t__changes` CLONE `saved`.`cdc_public_t_20260310T120602Z_log` OPTIONS (description = \'Sinkwell mapping (keep this line): {"format":2,"revision":8,"source":["db1","shop","public","t"],"plain":false,"key":["id"],"key_named":false,"columns":{},"untyped":[],"carried":[],"exact":[],"user_typed":[],"tokens_from":0,"signs":["evidence"],"shapes":[[["Aw=="],[""],{},["",0,1772323201000000,"A1:A1:A1"],[],"s"]],"defaults":{}}\');\n\nINSERT INTO `acme`.`cdc`.`public_t__changes` (`id`, `doc`, `_cdc_ingested_at`, `_cdc_revision`, `_cdc_op`, `_cdc_deleted`, `_cdc_order_token`, `_cdc_source_ts`, `_cdc_issues`, `_cdc_unchanged`, `_cdc_record_id`, `_cdc_origin`, `_cdc_before`, `_cdc_read_at`, `_cdc_phase`, `_cdc_source`, `_cdc_server`, `_cdc_gtid`, `_cdc_run`, `_cdc_transaction`, `_cdc_transaction_order`, `_cdc_move`)\nSELECT `id`, `doc`, `_cdc_ingested_at`, `_cdc_revision`, `_cdc_op`, `_cdc_deleted`, `_cdc_order_token`, `_cdc_source_ts`, `_cdc_issues`, `_cdc_unchanged`, `_cdc_record_id`, `_cdc_origin`, `_cdc_before`, `_cdc_read_at`, `_cdc_phase`, `_cdc_source`, `_cdc_server`, `_cdc_gtid`, `_cdc_run`, `_cdc_transaction`, `_cdc_transaction_order`, `_cdc_move` FROM `saved`.`cdc_public_t_20260310T120602Z_recent`\nWHERE TO_JSON_STRING(STRUCT(_cdc_order_token AS f0, _cdc_op AS f1, _cdc_record_id AS f2, _cdc_ingested_at AS f3)) NOT IN (SELECT TO_JSON_STRING(STRUCT(_cdc_order_token AS f0, _cdc_op AS f1, _cdc_record_id AS f2, _cdc_ingested_at AS f3)) FROM `acme`.`cdc`.`public_t__changes` WHERE _cdc_ingested_at >= TIMESTAMP \'2026-03-10T09:06:02.000000Z\');\n\nUPDATE `acme`.`cdc`.`_cdc_state_public_t` SET runs = runs + 1, built_as = \'\', last_run = NULL WHERE TRUE;',
  ERROR('the columns changed while the tables were being copied')) AS script
FROM (SELECT COUNTIF(_cdc_revision > 8) AS newer_rows FROM `acme`.`cdc`.`public_t__changes` WHERE _cdc_ingested_at >= TIMESTAMP '2026-03-10T12:01:02.000000Z');

UPDATE `acme`.`cdc`.`_cdc_backups_public_t` SET snapshot_taken_at = TIMESTAMP '2026-03-10T12:06:02.000000Z', snapshot_kept_until = TIMESTAMP '2026-03-24T12:06:02.000000Z' WHERE TRUE;

-- ---------------------------------------------------------------------------

CREATE TABLE IF NOT EXISTS `acme`.`cdc`.`_cdc_backups_public_t` AS
SELECT
  1 AS format_version,
  CAST(0 AS INT64) AS snapshot_attempts,
  '' AS snapshot_place,
  CAST(NULL AS TIMESTAMP) AS snapshot_started_at,
  CAST(NULL AS TIMESTAMP) AS snapshot_taken_at,
  CAST(NULL AS TIMESTAMP) AS snapshot_kept_until,
  CAST(0 AS INT64) AS export_attempts,
  '' AS export_place,
  CAST(NULL AS TIMESTAMP) AS export_started_at,
  CAST(NULL AS TIMESTAMP) AS export_taken_at,
  CAST(NULL AS TIMESTAMP) AS export_kept_until;

UPDATE `acme`.`cdc`.`_cdc_backups_public_t`
SET export_attempts = IF(export_attempts = 0, export_attempts + 1, ERROR('another run is taking this backup')),
  export_taken_at = IF(export_place = 'saved', export_taken_at, NULL),
  export_place = 'saved',
  export_started_at = TIMESTAMP '2026-03-10T12:06:02.000000Z'
WHERE TRUE;

-- ---------------------------------------------------------------------------

EXPORT DATA OPTIONS (uri = 'gs://saved/backups/cdc/public_t/20260310T120602Z/state-*.json.gz', format = 'JSON', compression = 'GZIP', overwrite = TRUE) AS
SELECT r.`format_version`, r.`runs`, r.`built_by`, r.`built_as`, r.`checkpoint`, r.`last_run`, r.`seen_rows`, r.`newest_row`, r.`newest_truncate`, r.`cleaned_at`, r.`cleaned_through`, r.`trimmed`, r.`expired`, r.`filled_through`, r.`filled_rows`, r.`newest_move`, r.`timeline`, r.`doubts`, r.`has_tombstones`, r.`restamped_at`
FROM `acme`.`cdc`.`_cdc_state_public_t` AS r;

EXPORT DATA OPTIONS (uri = 'gs://saved/backups/cdc/public_t/20260310T120602Z/current-*.json.gz', format = 'JSON', compression = 'GZIP', overwrite = TRUE) AS
SELECT r.`id`, IF(r.`doc` IS NOT NULL, TO_JSON_STRING(r.`doc`), NULL) AS `doc`, r.`_cdc_order_token`, r.`_cdc_source_ts`, r.`_cdc_deleted`, r.`_cdc_issues`, r.`_cdc_unchanged`, r.`_cdc_merged_at`
FROM `acme`.`cdc`.`public_t` AS r;

EXPORT DATA OPTIONS (uri = 'gs://saved/backups/cdc/public_t/20260310T120602Z/tombstones-*.json.gz', format = 'JSON', compression = 'GZIP', overwrite = TRUE) AS
SELECT r.`id`, r.`_cdc_order_token`, r.`_cdc_source_ts`, r.`_cdc_merged_at`
FROM `acme`.`cdc`.`_cdc_tombstones_public_t` AS r;

EXPORT DATA OPTIONS (uri = 'gs://saved/backups/cdc/public_t/20260310T120602Z/log-*.json.gz', format = 'JSON', compression = 'GZIP', overwrite = TRUE) AS
SELECT r.`id`, IF(r.`doc` IS NOT NULL, TO_JSON_STRING(r.`doc`), NULL) AS `doc`, r.`_cdc_ingested_at`, r.`_cdc_revision`, r.`_cdc_op`, r.`_cdc_deleted`, r.`_cdc_order_token`, r.`_cdc_source_ts`, r.`_cdc_issues`, r.`_cdc_unchanged`, r.`_cdc_record_id`, r.`_cdc_origin`, r.`_cdc_before`, r.`_cdc_read_at`, r.`_cdc_phase`, r.`_cdc_source`, r.`_cdc_server`, r.`_cdc_gtid`, r.`_cdc_run`, r.`_cdc_transaction`, r.`_cdc_transaction_order`, r.`_cdc_move`
FROM `acme`.`cdc`.`public_t__changes` AS r;

EXPORT DATA OPTIONS (uri = 'gs://saved/backups/cdc/public_t/20260310T120602Z/restore-*.json', format = 'JSON', overwrite = TRUE) AS
SELECT IF(newer_rows = 0, 'LOAD DATA OVERWRITE TEMP TABLE _cdc_loaded_state (`format_version` INT64, `runs` INT64, `built_by` STRING, `built_as` STRING, `checkpoint` TIMESTAMP, `last_run` TIMESTAMP, `seen_rows` INT64, `newest_row` TIMESTAMP, `newest_truncate` STRING, `cleaned_at` TIMESTAMP, `cleaned_through` TIMESTAMP, `trimmed` BOOL, `expired` BOOL, `filled_through` TIMESTAMP, `filled_rows` INT64, `newest_move` STRING, `timeline` STRING, `doubts` STRING, `has_tombstones` BOOL, `restamped_at` TIMESTAMP)\nFROM FILES (uris = [\'gs://saved/backups/cdc/public_t/20260310T120602Z/state-*.json.gz\'], format = \'JSON\', compression = \'GZIP\');\n\nCREATE TABLE IF NOT EXISTS `acme`.`cdc`.`_cdc_state_public_t`\nOPTIONS (description = \'\') AS\nSELECT r.`format_version`, r.`runs`, r.`built_by`, r.`built_as`, r.`checkpoint`, r.`last_run`, r.`seen_rows`, r.`newest_row`, r.`newest_truncate`, r.`cleaned_at`, r.`cleaned_through`, r.`trimmed`, r.`expired`, r.`filled_through`, r.`filled_rows`, r.`newest_move`, r.`timeline`, r.`doubts`, r.`has_tombstones`, r.`restamped_at`\nFROM _cdc_loaded_state AS r;\n\nLOAD DATA OVERWRITE TEMP TABLE _cdc_loaded_current (`id` INT64, `doc` STRING, `_cdc_order_token` STRING, `_cdc_source_ts` TIMESTAMP, `_cdc_deleted` BOOL, `_cdc_issues` STRING, `_cdc_unchanged` STRING, `_cdc_merged_at` TIMESTAMP)\nFROM FILES (uris = [\'gs://saved/backups/cdc/public_t/20260310T120602Z/current-*.json.gz\'], format = \'JSON\', compression = \'GZIP\');\n\nCREATE TABLE IF NOT EXISTS `acme`.`cdc`.`public_t`\nCLUSTER BY `id`\nOPTIONS (description = \'\') AS\nSELECT r.`id`, PARSE_JSON(r.`doc`, wide_number_mode => \'round\') AS `doc`, r.`_cdc_order_token`, r.`_cdc_source_ts`, r.`_cdc_deleted`, r.`_cdc_issues`, r.`_cdc_unchanged`, r.`_cdc_merged_at`\nFROM _cdc_loaded_current AS r;\n\nLOAD DATA OVERWRITE TEMP TABLE _cdc_loaded_tombstones (`id` INT64, `_cdc_order_token` STRING, `_cdc_source_ts` TIMESTAMP, `_cdc_merged_at` TIMESTAMP)\nFROM FILES (uris = [\'gs://saved/backups/cdc/public_t/20260310T120602Z/tombstones-*.json.gz\'], format = \'JSON\', compression = \'GZIP\');\n\nCREATE TABLE IF NOT EXISTS `acme`.`cdc`.`_cdc_tombstones_public_t`\nCLUSTER BY `id`\nOPTIONS (description = \'\') AS\nSELECT r.`id`, r.`_cdc_order_token`, r.`_cdc_source_ts`, r.`_cdc_merged_at`\nFROM _cdc_loaded_tombstones AS r;\n\nLOAD DATA OVERWRITE TEMP TABLE _cdc_loaded_log (`id` INT64, `doc` STRING, `_cdc_ingested_at` TIMESTAMP, `_cdc_revision` INT64, `_cdc_op` STRING, `_cdc_deleted` BOOL, `_cdc_order_token` STRING, `_cdc_source_ts` TIMESTAMP, `_cdc_issues` STRING, `_cdc_unchanged` STRING, `_cdc_record_id` STRING, `_cdc_origin` STRING, `_cdc_before` STRING, `_cdc_read_at` TIMESTAMP, `_cdc_phase` STRING, `_cdc_source` STRING, `_cdc_server` STRING, `_cdc_gtid` STRING, `_cdc_run` STRING, `_cdc_transaction` STRING, `_cdc_transaction_order` INT64, `_cdc_move` STRING)\nFROM FILES (uris = [\'gs://saved/backups/cdc/public_t/20260310T120602Z/log-*.json.gz\'], format = \'JSON\', compression = \'GZIP\');\n\nCREATE TABLE IF NOT EXISTS `acme`.`cdc`.`public_t__changes`\nPARTITION BY TIMESTAMP_TRUNC(`_cdc_ingested_at`, DAY)\nCLUSTER BY `_cdc_ingested_at`, `id`\nOPTIONS (description = \'Sinkwell mapping (keep this line): {"format":2,"revision":8,"source":["db1","shop","public","t"],"plain":false,"key":["id"],"key_named":false,"columns":{},"untyped":[],"carried":[],"exact":[],"user_typed":[],"tokens_from":0,"signs":["evidence"],"shapes":[[["Aw=="],[""],{},["",0,1772323201000000,"A1:A1:A1"],[],"s"]],"defaults":{}}\') AS\nSELECT r.`id`, PARSE_JSON(r.`doc`, wide_number_mode => \'round\') AS `doc`, r.`_cdc_ingested_at`, r.`_cdc_revision`, r.`_cdc_op`, r.`_cdc_deleted`, r.`_cdc_order_token`, r.`_cdc_source_ts`, r.`_cdc_issues`, r.`_cdc_unchanged`, r.`_cdc_record_id`, r.`_cdc_origin`, r.`_cdc_before`, r.`_cdc_read_at`, r.`_cdc_phase`, r.`_cdc_source`, r.`_cdc_server`, r.`_cdc_gtid`, r.`_cdc_run`, r.`_cdc_transaction`, r.`_cdc_transaction_order`, r.`_cdc_move`\nFROM _cdc_loaded_log AS r;\n\n\nUPDATE `acme`.`cdc`.`_cdc_state_public_t` SET runs = runs + 1, built_as = \'\', last_run = NULL WHERE TRUE;',
  ERROR('the columns changed while the tables were being copied')) AS script
FROM (SELECT COUNTIF(_cdc_revision > 8) AS newer_rows FROM `acme`.`cdc`.`public_t__changes` WHERE _cdc_ingested_at >= TIMESTAMP '2026-03-10T12:01:02.000000Z');

UPDATE `acme`.`cdc`.`_cdc_backups_public_t` SET export_taken_at = TIMESTAMP '2026-03-10T12:06:02.000000Z', export_kept_until = TIMESTAMP '2026-03-24T12:06:02.000000Z' WHERE TRUE;
