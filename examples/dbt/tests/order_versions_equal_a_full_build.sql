{{ differences(
    "select * from " ~ ref('order_versions'),
    "select id, status, _cdc_valid_from, _cdc_valid_to, _cdc_merged_at from " ~ source('sinkwell', 'shop_orders__history')) }}
