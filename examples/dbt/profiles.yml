shop:
  target: local
  outputs:
    local:
      type: duckdb
      path: .sinkwell/warehouse.duckdb
      schema: analytics
