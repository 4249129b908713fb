{{ differences(
    "select * from " ~ ref('orders'),
    "select id, upper(status), _cdc_merged_at from " ~ source('sinkwell', 'shop_orders') ~ " where not _cdc_deleted") }}
