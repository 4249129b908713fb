{# The condition for the rows that Sinkwell has changed since the model's last run. #}
{% macro sinkwell_changed() -%}
  {% if is_incremental() -%}
    _cdc_merged_at > (select coalesce(max(_cdc_merged_at), timestamp '1970-01-01') from {{ this }})
  {%- else -%}
    true
  {%- endif %}
{%- endmacro %}

{# A pre-hook that removes the deleted keys, and what a truncate, a rebuild or the like has removed. #}
{% macro sinkwell_apply_deletes(deletes, key) -%}
  {% if is_incremental() -%}
    delete from {{ this }} as model_row
    where exists (
        select 1 from {{ deletes }} as deleted
        where deleted._cdc_op = 'd'
        {%- for column in key %} and deleted.{{ column }} = model_row.{{ column }}{% endfor %})
      or coalesce(model_row._cdc_merged_at, timestamp '1970-01-01')
        < (select max(_cdc_merged_at) from {{ deletes }} where _cdc_op = 't')
  {%- endif %}
{%- endmacro %}
