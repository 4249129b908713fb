{# A late change may split, join or replace versions, so all those of a changed key are replaced. #}
{{ config(
    materialized='incremental',
    pre_hook="{% if is_incremental() %}
      delete from {{ this }} where id in (
        select id from (
          select id, max(_cdc_merged_at) from {{ this }} group by id
          except distinct
          select id, max(_cdc_merged_at) from {{ source('sinkwell', 'shop_orders__history') }} group by id))
      {% endif %}"
) }}

select id, status, _cdc_valid_from, _cdc_valid_to, _cdc_merged_at
from {{ source('sinkwell', 'shop_orders__history') }} as version
{% if is_incremental() %}
where not exists (select 1 from {{ this }} as kept where kept.id = version.id)
{% endif %}
