locals {
  watermark_delay = "(${format(local.mean.watermark_delay_seconds, local.run_window)})"
  overdue         = "(${format(local.mean.overdue_seconds, local.run_window)})"
  # The tables with a limit of their own, as series of the same labels.
  own_limit = { for table in keys(var.stale_minutes_by_table) : table => "label_replace(vector(1), \"table\", ${jsonencode(table)}, \"\", \"\")" }

  # Room for one run, and for two, that take as long as they may.
  longest_run_minutes  = max(var.maintain_every_minutes, var.maintenance_deadline_minutes + 1)
  between_runs_minutes = local.longest_run_minutes + var.maintain_every_minutes
  failure_window       = "${local.longest_run_minutes + local.between_runs_minutes}m"

  # Each by its heading in docs/runbook.md.
  all_alerts = {
    "Subscription lag" = {
      wanted   = length(local.topics) > 0
      severity = "CRITICAL"
      minutes  = 1
      # A message is acknowledged only when its file is closed, so that wait is no lag.
      query = join(" unless ", concat(
        ["${local.subscription_age} > ${var.lag_minutes * 60}"],
        length(local.filed_topics) == 0 ? [] : ["${local.file_age} <= ${(var.lag_minutes + local.file_minutes) * 60}"],
      ))
    }
    "Kafka lag" = {
      wanted   = var.kafka != null
      severity = "CRITICAL"
      minutes  = 1
      query    = "${format(local.mean.consumer_lag_seconds, "5m")} > ${var.lag_minutes * 60}"
    }
    "Kafka worker silent" = {
      wanted   = var.kafka != null
      severity = "CRITICAL"
      minutes  = 10
      query    = "(sum(${format(local.growth.consumer_lag_records_count, "5m")}) or vector(0)) == 0"
    }
    # It waits as long as a new pipeline may need for its first run.
    "Sync not finishing" = {
      wanted   = var.sync != null
      severity = "CRITICAL"
      minutes  = local.sync_minutes + 10
      query = format(
        "(%s) unless (sum by (source) (%s) > 0)",
        join(" or ", [for name in keys(local.sync_sources) : "label_replace(vector(1), \"source\", \"${name}\", \"\", \"\")"]),
        format(local.growth.sync_runs, local.sync_window),
      )
    }
    "Replication slot too large" = {
      wanted   = var.sync != null
      severity = "CRITICAL"
      minutes  = 0
      query    = "${format(local.mean.slot_retained_bytes, "${2 * local.sync_minutes + 5}m")} > ${try(var.sync.slot_alert_gib, 0) * pow(2, 30)}"
    }
    "Stale table" = {
      wanted   = true
      severity = "ERROR"
      minutes  = 0
      query = join(" or ", concat(
        ["(${join(" unless ", concat(["${local.overdue} > ${var.stale_minutes * 60}"], values(local.own_limit)))})"],
        [for table, minutes in var.stale_minutes_by_table : "(${local.watermark_delay} > ${minutes * 60} and ${local.own_limit[table]})"],
      ))
    }
    "Over budget" = {
      wanted   = true
      severity = "WARNING"
      minutes  = 0
      query    = "round(${format(local.mean.budget_needed_tib, local.failure_window)} > 0, 0.001)"
      subject  = "${var.name}: to merge $${metric.label.table} daily, maintenance.budget must be $${metric.label.value} TiB"
    }
    "Table in doubt" = {
      wanted   = true
      severity = "ERROR"
      minutes  = 0
      query    = "sum by (table) (${format(local.growth.open_doubts_sum, local.failure_window)}) > 0"
    }
    "Dead letters" = {
      wanted   = true
      severity = "WARNING"
      minutes  = 0
      query    = "sum by (source) (${format(local.growth.records_dead_lettered_sum, "15m")}) > 0"
    }
    "Stale lookup file" = {
      wanted   = true
      severity = "WARNING"
      minutes  = 0
      query    = "sum by (file) (${format(local.growth.lookup_failures, "15m")}) > 0"
    }
    "Undelivered messages" = {
      wanted   = length(local.topics) > 0
      severity = "ERROR"
      minutes  = 0
      query    = "${local.undelivered} > 0"
    }
    # One failure is left to the next run. A count is an estimate, so the limit lies between one and two.
    "Maintenance failing" = {
      wanted   = true
      severity = "ERROR"
      minutes  = 0
      query    = "sum by (table) (${format(local.growth.maintenance_failures, local.failure_window)}) > 1.5"
    }
    # A run stays in the window for a third of the wait, so three slow runs that work off a burst do not raise it.
    "Maintenance backlog" = {
      wanted   = true
      severity = "WARNING"
      minutes  = 3 * local.between_runs_minutes
      query    = "sum(${format(local.growth.maintenance_backlog_sum, "${local.between_runs_minutes}m")}) > 0"
    }
    # It waits as long as a new pipeline may need for its first run.
    "Maintenance not running" = {
      wanted   = true
      severity = "CRITICAL"
      minutes  = var.maintain_every_minutes + 10
      query    = "(sum(${format(local.growth.maintenance_millis_count, local.failure_window)}) or vector(0)) == 0"
    }
  }

  runbook = {
    for section in slice(local.runbook_sections, 1, length(local.runbook_sections)) :
    regex("^[^\n]*", section) => trimspace(replace(section, "/\\A[^\n]*/", ""))
  }
  runbook_sections = split("\n## ", replace(file("${path.module}/../../docs/runbook.md"), "\r", ""))

  channels = concat(
    [for channel in google_monitoring_notification_channel.email : channel.name],
    google_monitoring_notification_channel.pagerduty[*].name,
    var.notification_channels,
  )
}

resource "google_monitoring_alert_policy" "this" {
  for_each = { for title, alert in local.all_alerts : title => alert if alert.wanted }

  project               = var.project
  display_name          = "${var.name}: ${each.key}"
  severity              = each.value.severity
  combiner              = "OR"
  notification_channels = local.channels
  user_labels           = local.labels

  conditions {
    display_name = each.key

    condition_prometheus_query_language {
      query               = each.value.query
      duration            = "${each.value.minutes * 60}s"
      evaluation_interval = "60s"
      # Monitoring learns of a new log-based metric minutes later, which would fail the first apply.
      disable_metric_validation = true
    }
  }

  documentation {
    mime_type = "text/markdown"
    subject   = try(each.value.subject, null)
    content = replace(
      replace(replace(replace(local.runbook[each.key], "$NAME", var.name), "$PROJECT", var.project), "$SCHEDULER_REGION", local.scheduler_region),
      "$DEAD_LETTER_BUCKET", google_storage_bucket.dead_letters.name,
    )

    dynamic "links" {
      for_each = var.runbook_url[*]

      content {
        display_name = "Runbook"
        url          = "${links.value}#${replace(lower(each.key), " ", "-")}"
      }
    }
  }

  depends_on = [google_logging_metric.this, google_cloud_scheduler_job.maintain, google_cloud_scheduler_job.sync, google_cloud_run_v2_worker_pool.this]
}

resource "google_monitoring_notification_channel" "email" {
  for_each = var.alert_emails

  project      = var.project
  display_name = "${var.name}: ${each.key}"
  type         = "email"
  labels       = { email_address = each.key }

  depends_on = [google_project_service.this]
}

resource "google_monitoring_notification_channel" "pagerduty" {
  count = nonsensitive(sensitive(var.pagerduty_service_key != null)) ? 1 : 0

  project      = var.project
  display_name = "${var.name}: PagerDuty"
  type         = "pagerduty"

  sensitive_labels {
    service_key = var.pagerduty_service_key
  }

  depends_on = [google_project_service.this]
}
