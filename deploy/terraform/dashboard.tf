locals {
  # Wide enough to hold a run of maintenance at all times.
  run_window = "${2 * var.maintain_every_minutes + 5}m"

  # Queries are by their legend. Without one, a line is named by its labels.
  charts = concat(
    [
      {
        title = "Records per second, by outcome"
        queries = {
          for outcome in ["appended", "skipped", "dead_lettered"] :
          outcome => "sum(${format(local.growth["records_${outcome}_sum"], "5m")}) / 300"
        }
      },
      {
        title   = "Watermark delay: age of the oldest unmerged change (s)"
        queries = { "" = format(local.mean.watermark_delay_seconds, local.run_window) }
      },
      {
        title   = "Overdue: that age beyond the table's interval (s)"
        queries = { "" = format(local.mean.overdue_seconds, local.run_window) }
      },
      {
        title   = "Interval between merges, mean of 24 hours (s)"
        queries = { "" = format(local.mean.interval_seconds, "24h") }
      },
    ],
    [
      for chart in [
        {
          title   = "Consumer lag: age of the oldest unacknowledged message (s)"
          queries = { "" = local.subscription_age }
        },
        {
          title   = "Consumer lag: unacknowledged messages"
          queries = { "" = "max by (subscription_id) (pubsub_googleapis_com:subscription_num_undelivered_messages{${local.our_subscriptions}})" }
        },
      ] : chart if length(local.topics) > 0
    ],
    [
      for unit in ["seconds", "records"] : {
        title   = "Consumer lag in Kafka (${unit})"
        queries = { "" = format(local.mean["consumer_lag_${unit}"], "2m") }
      } if var.kafka != null
    ],
    [
      for chart in [
        {
          title   = "Syncs that caught up, in an hour"
          queries = { "" = "sum by (source) (${format(local.growth.sync_runs, "1h")})" }
        },
        {
          title   = "Log that a replication slot holds back (bytes)"
          queries = { "" = format(local.mean.slot_retained_bytes, local.sync_window) }
        },
      ] : chart if var.sync != null
    ],
    [
      for name, title in { system_lag_seconds = "System lag: publish to append (s)", append_millis = "Append latency (ms)" } : {
        title                                 = title
        queries = {
          for percent in [50, 99] :
          "p${percent}" => "histogram_quantile(${percent / 100}, sum by (le) (${format(local.growth["${name}_bucket"], "5m")}))"
        }
      }
    ],
    [
      {
        title = "Dead letters in 5 minutes (ten of a message at most), and undelivered messages"
        queries = {
          ""          = "sum by (reason, table) (${format(local.growth.dead_letter_reasons, "5m")})"
          undelivered = local.undelivered
        }
      },
      {
        title   = "Records skipped in 5 minutes, by reason"
        queries = { "" = "sum by (reason) (${format(local.growth.skip_reasons_sum, "5m")})" }
      },
      {
        title   = "Lookup files that could not be read again, in an hour"
        queries = { "" = "sum by (file) (${format(local.growth.lookup_failures, "1h")})" }
      },
      {
        title = "Deliveries not acknowledged in 5 minutes"
        queries = {
          failed    = "sum(${format(local.growth.ingest_failures, "5m")})"
          throttled = "sum(${format(local.growth.ingest_throttles, "5m")})"
        }
      },
      {
        title   = "Open doubts"
        queries = { "" = format(local.mean.open_doubts, local.run_window) }
      },
      {
        title   = "Maintenance time of a run (ms)"
        queries = { "" = format(local.mean.maintenance_millis, local.run_window) }
      },
      {
        title   = "Maintenance backlog: due tables that a run postponed"
        queries = { "" = format(local.mean.maintenance_backlog, local.run_window) }
      },
      {
        title   = "Maintenance time by table (ms)"
        queries = { "" = format(local.mean.table_run_millis, local.run_window) }
      },
      {
        title   = "Maintenance failures in an hour"
        queries = { "" = "sum by (table) (${format(local.growth.maintenance_failures, "1h")})" }
      },
      {
        title   = "Tables worked on in an hour, by outcome"
        queries = { "" = "sum by (outcome) (${format(local.growth.table_runs, "1h")})" }
      },
      {
        title   = "GiB billed in 24 hours"
        queries = { "" = "sum by (table) (${format(local.growth.bytes_billed_sum, "24h")}) / 2^30" }
      },
      {
        title   = "Budget needed to merge a table daily (TiB a month)"
        queries = { "" = format(local.mean.budget_needed_tib, local.run_window) }
      },
      {
        title   = "Requests per second, by status"
        queries = { "" = "sum by (service_name, response_code) (rate(run_googleapis_com:request_count{${local.our_services}}[5m]))" }
      },
      {
        title   = "Share of memory in use, p99"
        queries = { "" = "histogram_quantile(0.99, sum by (service_name, le) (increase(run_googleapis_com:container_memory_utilizations_bucket{${local.our_services}}[5m])))" }
      },
    ],
  )
}

resource "google_monitoring_dashboard" "this" {
  project = var.project

  dashboard_json = jsonencode({
    displayName = "Sinkwell: ${var.name}"
    gridLayout = {
      columns = "2"
      widgets = [
        for chart in local.charts : {
          title = chart.title
          xyChart = {
            dataSets = [
              for legend, query in chart.queries : merge(
                { plotType = "LINE", targetAxis = "Y1", timeSeriesQuery = { prometheusQuery = query } },
                legend == "" ? {} : { legendTemplate = legend },
              )
            ]
          }
        }
      ]
    }
  })

  depends_on = [google_logging_metric.this]
}
