  _cdc_order_token = s._cdc_order_token, _cdc_source_ts = s._cdc_source_ts, _cdc_deleted = s._cdc_deleted,
  _cdc_issues = s._cdc_issues, _cdc_unchanged = s._cdc_unchanged, _cdc_merged_at = {{stamp}}
