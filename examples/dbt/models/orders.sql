{{ config(
    materialized='incremental',
    unique_key='id',
    pre_hook="{{ sinkwell_apply_deletes(source('sinkwell', 'shop_orders__deletes'), ['id']) }}"
) }}

select id, upper(status) as status, _cdc_merged_at
from {{ source('sinkwell', 'shop_orders') }}
where not _cdc_deleted and {{ sinkwell_changed() }}
