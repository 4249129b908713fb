SELECT _cdc_order_token AS token, _cdc_read_at AS read_at, _cdc_source_ts AS source_ts
FROM `acme`.`cdc`.`public_t__changes` AS r
WHERE _cdc_op <> 'l'
ORDER BY 1 DESC
LIMIT 1
