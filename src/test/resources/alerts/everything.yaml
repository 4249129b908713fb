# Cases for `promtool test rules`, against the alerts of the module's test run `everything`.
# A value stands for a minute, and a log-based metric is written as its running total.
rule_files: [rules.yaml]
tests:
  - name: only a subscription of this pipeline that is over five minutes behind
    interval: 1m
    input_series:
      - series: 'pubsub_googleapis_com:subscription_oldest_unacked_message_age{project_id="acme",subscription_id="shop-cdc-changes"}'
        values: 0+60x20
      - series: 'pubsub_googleapis_com:subscription_oldest_unacked_message_age{project_id="acme",subscription_id="shop-cdc-objects"}'
        values: 290x20
      - series: 'pubsub_googleapis_com:subscription_oldest_unacked_message_age{project_id="acme",subscription_id="shop-cdc-undelivered"}'
        values: 9000x20
    alert_rule_test:
      - {alertname: Subscription lag, eval_time: 5m, exp_alerts: []}
      - {alertname: Subscription lag, eval_time: 7m, exp_alerts: [exp_labels: {subscription_id: shop-cdc-changes}]}

  - name: a message may wait for its file to be closed, but the file's notification may not
    interval: 1m
    input_series:
      - series: 'pubsub_googleapis_com:subscription_oldest_unacked_message_age{project_id="acme",subscription_id="shop-cdc-clicks"}'
        values: 530x9 550x9
      - series: 'pubsub_googleapis_com:subscription_oldest_unacked_message_age{project_id="acme",subscription_id="shop-cdc-message-files"}'
        values: 310x19
    alert_rule_test:
      - {alertname: Subscription lag, eval_time: 8m, exp_alerts: [exp_labels: {subscription_id: shop-cdc-message-files}]}
      - {alertname: Subscription lag, eval_time: 15m, exp_alerts: [exp_labels: {subscription_id: shop-cdc-clicks}, exp_labels: {subscription_id: shop-cdc-message-files}]}

  - name: only the partition that is behind
    interval: 1m
    input_series:
      - series: 'logging_googleapis_com:user_shop_cdc_consumer_lag_seconds_sum{monitored_resource="cloud_run_worker_pool",project_id="acme",topic="orders",partition="0"}'
        values: 0+290x30
      - series: 'logging_googleapis_com:user_shop_cdc_consumer_lag_seconds_count{monitored_resource="cloud_run_worker_pool",project_id="acme",topic="orders",partition="0"}'
        values: 0+1x30
      - series: 'logging_googleapis_com:user_shop_cdc_consumer_lag_seconds_sum{monitored_resource="cloud_run_worker_pool",project_id="acme",topic="orders",partition="1"}'
        values: 0+310x30
      - series: 'logging_googleapis_com:user_shop_cdc_consumer_lag_seconds_count{monitored_resource="cloud_run_worker_pool",project_id="acme",topic="orders",partition="1"}'
        values: 0+1x30
    alert_rule_test:
      - {alertname: Kafka lag, eval_time: 10m, exp_alerts: [exp_labels: {topic: orders, partition: "1"}]}

  - name: a worker that stops reporting
    interval: 1m
    input_series:
      - series: 'logging_googleapis_com:user_shop_cdc_consumer_lag_records_count{monitored_resource="cloud_run_worker_pool",project_id="acme",topic="orders",partition="0"}'
        values: 0+2x20
    alert_rule_test:
      - {alertname: Kafka worker silent, eval_time: 20m, exp_alerts: []}
      - {alertname: Kafka worker silent, eval_time: 36m, exp_alerts: [exp_labels: {}]}

  - name: a table is late by its own interval, unless it has a limit of its own
    interval: 1m
    input_series:
      - series: 'logging_googleapis_com:user_shop_cdc_watermark_delay_seconds_sum{monitored_resource="cloud_run_revision",project_id="acme",table="daily"}'
        values: 0+87000x30
      - series: 'logging_googleapis_com:user_shop_cdc_watermark_delay_seconds_count{monitored_resource="cloud_run_revision",project_id="acme",table="daily"}'
        values: 0+1x30
      - series: 'logging_googleapis_com:user_shop_cdc_overdue_seconds_sum{monitored_resource="cloud_run_revision",project_id="acme",table="daily"}'
        values: 0+600x30
      - series: 'logging_googleapis_com:user_shop_cdc_overdue_seconds_count{monitored_resource="cloud_run_revision",project_id="acme",table="daily"}'
        values: 0+1x30
      - series: 'logging_googleapis_com:user_shop_cdc_overdue_seconds_sum{monitored_resource="cloud_run_revision",project_id="acme",table="late"}'
        values: 0+1900x30
      - series: 'logging_googleapis_com:user_shop_cdc_overdue_seconds_count{monitored_resource="cloud_run_revision",project_id="acme",table="late"}'
        values: 0+1x30
      - series: 'logging_googleapis_com:user_shop_cdc_watermark_delay_seconds_sum{monitored_resource="cloud_run_revision",project_id="acme",table="big"}'
        values: 0+20000x30
      - series: 'logging_googleapis_com:user_shop_cdc_watermark_delay_seconds_count{monitored_resource="cloud_run_revision",project_id="acme",table="big"}'
        values: 0+1x30
      - series: 'logging_googleapis_com:user_shop_cdc_overdue_seconds_sum{monitored_resource="cloud_run_revision",project_id="acme",table="big"}'
        values: 0+16400x30
      - series: 'logging_googleapis_com:user_shop_cdc_overdue_seconds_count{monitored_resource="cloud_run_revision",project_id="acme",table="big"}'
        values: 0+1x30
      - series: 'logging_googleapis_com:user_shop_cdc_watermark_delay_seconds_sum{monitored_resource="cloud_run_revision",project_id="acme",table="urgent"}'
        values: 0+130x30
      - series: 'logging_googleapis_com:user_shop_cdc_watermark_delay_seconds_count{monitored_resource="cloud_run_revision",project_id="acme",table="urgent"}'
        values: 0+1x30
    alert_rule_test:
      - {alertname: Stale table, eval_time: 20m, exp_alerts: [exp_labels: {table: late}, exp_labels: {table: urgent}]}

  - name: a table that is over budget, until it no longer is
    interval: 1m
    input_series:
      - series: 'logging_googleapis_com:user_shop_cdc_budget_needed_tib_sum{monitored_resource="cloud_run_revision",project_id="acme",table="big"}'
        values: 0+29.3x30
      - series: 'logging_googleapis_com:user_shop_cdc_budget_needed_tib_count{monitored_resource="cloud_run_revision",project_id="acme",table="big"}'
        values: 0+1x30
    alert_rule_test:
      - {alertname: Over budget, eval_time: 10m, exp_alerts: [exp_labels: {table: big}]}
      - {alertname: Over budget, eval_time: 60m, exp_alerts: []}

  - name: a burst that three slow runs work off, and later a backlog that stays
    interval: 1m
    input_series:
      - series: 'logging_googleapis_com:user_shop_cdc_maintenance_backlog_sum{monitored_resource="cloud_run_revision",project_id="acme"}'
        values: 0x9 300x9 500x9 600x69 640x9 680x9 720x9 760x9 800x9 840x9
    alert_rule_test:
      - {alertname: Maintenance backlog, eval_time: 44m, exp_alerts: []}
      - {alertname: Maintenance backlog, eval_time: 56m, exp_alerts: []}
      - {alertname: Maintenance backlog, eval_time: 130m, exp_alerts: []}
      - {alertname: Maintenance backlog, eval_time: 150m, exp_alerts: [exp_labels: {}]}

  - name: one dead letter, from a worker, and none from a busy service
    interval: 1m
    input_series:
      - series: 'logging_googleapis_com:user_shop_cdc_records_dead_lettered_sum{monitored_resource="cloud_run_worker_pool",project_id="acme",source="orders"}'
        values: 0x9 1x30
      - series: 'logging_googleapis_com:user_shop_cdc_records_dead_lettered_sum{monitored_resource="cloud_run_revision",project_id="acme",source="changes"}'
        values: 0x40
      - series: 'logging_googleapis_com:user_shop_cdc_records_dead_lettered_count{monitored_resource="cloud_run_revision",project_id="acme",source="changes"}'
        values: 0+100x40
    alert_rule_test:
      - {alertname: Dead letters, eval_time: 9m, exp_alerts: []}
      - {alertname: Dead letters, eval_time: 11m, exp_alerts: [exp_labels: {source: orders}]}
      - {alertname: Dead letters, eval_time: 30m, exp_alerts: []}

  - name: only the table that is in doubt, until it no longer is
    interval: 1m
    input_series:
      - series: 'logging_googleapis_com:user_shop_cdc_open_doubts_sum{monitored_resource="cloud_run_revision",project_id="acme",table="orders"}'
        values: 0x9 1+1x9 10x200
      - series: 'logging_googleapis_com:user_shop_cdc_open_doubts_sum{monitored_resource="cloud_run_revision",project_id="acme",table="items"}'
        values: 0x220
    alert_rule_test:
      - {alertname: Table in doubt, eval_time: 9m, exp_alerts: []}
      - {alertname: Table in doubt, eval_time: 11m, exp_alerts: [exp_labels: {table: orders}]}
      - {alertname: Table in doubt, eval_time: 200m, exp_alerts: []}

  - name: a lookup file that could not be read again, until it can
    interval: 1m
    input_series:
      - series: 'logging_googleapis_com:user_shop_cdc_lookup_failures{monitored_resource="cloud_run_revision",project_id="acme",file="gs://acme-lookups/a.csv"}'
        values: 0x9 1x30
    alert_rule_test:
      - {alertname: Stale lookup file, eval_time: 9m, exp_alerts: []}
      - {alertname: Stale lookup file, eval_time: 11m, exp_alerts: [exp_labels: {file: 'gs://acme-lookups/a.csv'}]}
      - {alertname: Stale lookup file, eval_time: 30m, exp_alerts: []}

  - name: undelivered messages, until they are replayed
    interval: 1m
    input_series:
      - series: 'pubsub_googleapis_com:subscription_num_undelivered_messages{project_id="acme",subscription_id="shop-cdc-undelivered"}'
        values: 0x4 3x9 0x9
      - series: 'pubsub_googleapis_com:subscription_num_undelivered_messages{project_id="acme",subscription_id="shop-cdc-changes"}'
        values: 50x30
    alert_rule_test:
      - {alertname: Undelivered messages, eval_time: 10m, exp_alerts: [exp_labels: {subscription_id: shop-cdc-undelivered}]}
      - {alertname: Undelivered messages, eval_time: 20m, exp_alerts: []}

  - name: two failures of a table, but not one
    interval: 1m
    input_series:
      - series: 'logging_googleapis_com:user_shop_cdc_maintenance_failures{monitored_resource="cloud_run_revision",project_id="acme",table="once"}'
        values: 0x29 1x30
      - series: 'logging_googleapis_com:user_shop_cdc_maintenance_failures{monitored_resource="cloud_run_revision",project_id="acme",table="twice"}'
        values: 0x29 1x4 2x30
    alert_rule_test:
      - {alertname: Maintenance failing, eval_time: 40m, exp_alerts: [exp_labels: {table: twice}]}

  - name: maintenance that stops
    interval: 1m
    input_series:
      - series: 'logging_googleapis_com:user_shop_cdc_maintenance_millis_count{monitored_resource="cloud_run_revision",project_id="acme",ok="true"}'
        values: 0x4 1x4 2x4 3x4 4x60
    alert_rule_test:
      - {alertname: Maintenance not running, eval_time: 40m, exp_alerts: []}
      - {alertname: Maintenance not running, eval_time: 62m, exp_alerts: [exp_labels: {}]}

  - name: maintenance that never began
    interval: 1m
    alert_rule_test:
      - {alertname: Maintenance not running, eval_time: 10m, exp_alerts: []}
      - {alertname: Maintenance not running, eval_time: 16m, exp_alerts: [exp_labels: {}]}

  - name: only the source whose sync has stopped catching up
    interval: 1m
    input_series:
      - series: 'logging_googleapis_com:user_shop_cdc_sync_runs{monitored_resource="cloud_run_job",project_id="acme",source="shop"}'
        values: 0+1x200
      - series: 'logging_googleapis_com:user_shop_cdc_sync_runs{monitored_resource="cloud_run_job",project_id="acme",source="Old_CRM"}'
        values: 0+1x30 30x170
    alert_rule_test:
      - {alertname: Sync not finishing, eval_time: 100m, exp_alerts: []}
      - {alertname: Sync not finishing, eval_time: 120m, exp_alerts: [exp_labels: {source: Old_CRM}]}

  - name: only the slot that holds back over 5 GiB
    interval: 1m
    input_series:
      - series: 'logging_googleapis_com:user_shop_cdc_slot_retained_bytes_sum{monitored_resource="cloud_run_job",project_id="acme",slot="small"}'
        values: 0+5300000000x30
      - series: 'logging_googleapis_com:user_shop_cdc_slot_retained_bytes_count{monitored_resource="cloud_run_job",project_id="acme",slot="small"}'
        values: 0+1x30
      - series: 'logging_googleapis_com:user_shop_cdc_slot_retained_bytes_sum{monitored_resource="cloud_run_job",project_id="acme",slot="large"}'
        values: 0+5400000000x30
      - series: 'logging_googleapis_com:user_shop_cdc_slot_retained_bytes_count{monitored_resource="cloud_run_job",project_id="acme",slot="large"}'
        values: 0+1x30
    alert_rule_test:
      - {alertname: Replication slot too large, eval_time: 10m, exp_alerts: [exp_labels: {slot: large}]}
