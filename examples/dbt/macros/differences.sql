{# The rows that one query gives more often than the other. #}
{% macro differences(one, other) -%}
  ({{ one }} except all {{ other }}) union all ({{ other }} except all {{ one }})
{%- endmacro %}
