# The log-based twins of dev.sinkwell.telemetry.Metric, and the PromQL that reads them.

locals {
  # Without a field, a metric counts lines. With one it is a distribution, which is the only kind that has a sum.
  metrics = {
    records_appended        = { event = "ingested", field = "appended", unit = "1", labels = ["source"] }
    records_skipped         = { event = "ingested", field = "skipped", unit = "1", labels = ["source"] }
    records_dead_lettered   = { event = "ingested", field = "dead_letters", unit = "1", labels = ["source"] }
    skip_reasons            = { event = "skipped", field = "records", unit = "1", labels = ["source", "reason"] }
    lookup_failures         = { event = "lookup_stale", field = null, unit = "1", labels = ["file"] }
    system_lag_seconds      = { event = "ingested", field = "system_lag_seconds", unit = "s", labels = ["source"] }
    append_millis           = { event = "ingested", field = "append_millis", unit = "ms", labels = ["source"] }
    ingest_failures         = { event = "ingest_failed", field = null, unit = "1", labels = ["source"] }
    ingest_throttles        = { event = "ingest_throttled", field = null, unit = "1", labels = ["source"] }
    dead_letter_reasons     = { event = "dead_letter", field = null, unit = "1", labels = ["reason", "table"] }
    consumer_lag_records    = { event = "consumer_lag", field = "lag_records", unit = "1", labels = ["topic", "partition"] }
    consumer_lag_seconds    = { event = "consumer_lag", field = "lag_seconds", unit = "s", labels = ["topic", "partition"] }
    sync_runs               = { event = "synced", field = null, unit = "1", labels = ["source"] }
    slot_retained_bytes     = { event = "source_slot", field = "retained_bytes", unit = "By", labels = ["slot"] }
    watermark_delay_seconds = { event = "maintained", field = "watermark_delay_seconds", unit = "s", labels = ["table"] }
    overdue_seconds         = { event = "maintained", field = "overdue_seconds", unit = "s", labels = ["table"] }
    interval_seconds        = { event = "maintained", field = "interval_seconds", unit = "s", labels = ["table"] }
    budget_needed_tib       = { event = "maintained", field = "budget_needed_tib", unit = "TiBy", labels = ["table"] }
    open_doubts             = { event = "maintained", field = "open_doubts", unit = "1", labels = ["table"] }
    table_runs              = { event = "maintained", field = null, unit = "1", labels = ["table", "outcome"] }
    table_run_millis        = { event = "maintained", field = "millis", unit = "ms", labels = ["table"] }
    bytes_billed            = { event = "maintained", field = "bytes_billed", unit = "By", labels = ["table"] }
    maintenance_millis      = { event = "maintenance_run", field = "millis", unit = "ms", labels = ["ok"] }
    maintenance_backlog     = { event = "maintenance_run", field = "backlog", unit = "1", labels = [] }
    maintenance_failures    = { event = "maintenance_failed", field = null, unit = "1", labels = ["table"] }
  }

  # Each point is billed, and most tables of most runs have nothing to tell. So these take only the lines that do.
  worked_on = join(" AND ", [for outcome in ["idle", "waiting", "log-only"] : "jsonPayload.outcome!=\"${outcome}\""])
  only_where = {
    watermark_delay_seconds = join(" OR ", concat(["(${local.worked_on})"], [for table in keys(var.stale_minutes_by_table) : "jsonPayload.table=${jsonencode(table)}"]))
    overdue_seconds         = "jsonPayload.overdue_seconds>0"
    interval_seconds        = "jsonPayload.outcome=\"merged\""
    open_doubts             = "jsonPayload.open_doubts>0"
    table_runs              = local.worked_on
    table_run_millis        = "${local.worked_on} AND jsonPayload.outcome!=\"postponed\""
    bytes_billed            = "jsonPayload.bytes_billed>0"
  }

  # Only these are read as percentiles. Sums and means need no buckets.
  percentiles = ["system_lag_seconds", "append_millis"]

  # A function writes its logs as the Cloud Run service that it is.
  service_names = [for name in concat(keys(local.services), keys(local.cloud_functions)) : "${var.name}-${name}"]
  worker_names  = [for name in keys(local.workers) : "${var.name}-${name}"]
  our_logs = join(" OR ", concat(
    [for name in local.service_names : "(resource.type=\"cloud_run_revision\" AND resource.labels.service_name=\"${name}\")"],
    [for name in local.worker_names : "(resource.type=\"cloud_run_worker_pool\" AND resource.labels.worker_pool_name=\"${name}\")"],
    [for name in values(local.sync_jobs) : "(resource.type=\"cloud_run_job\" AND resource.labels.job_name=\"${name}\")"],
  ))

  # A selector must name exactly one type of resource, so each type that writes an event gets its own.
  ingest_resources = concat(
    local.pushed ? ["cloud_run_revision"] : [],
    length(local.workers) > 0 ? ["cloud_run_worker_pool"] : [],
    var.sync != null ? ["cloud_run_job"] : [],
  )
  resources_of = {
    ingested           = local.ingest_resources
    ingest_failed      = local.ingest_resources
    dead_letter        = local.ingest_resources
    skipped            = local.ingest_resources
    lookup_stale       = local.ingest_resources
    ingest_throttled   = ["cloud_run_revision"]
    consumer_lag       = ["cloud_run_worker_pool"]
    synced             = ["cloud_run_job"]
    source_slot        = ["cloud_run_job"]
    maintained         = ["cloud_run_revision"]
    maintenance_run    = ["cloud_run_revision"]
    maintenance_failed = ["cloud_run_revision"]
  }

  # By a series' name, its growth over a window that format() fills in.
  growth = merge([
    for name, metric in local.metrics : {
      for suffix in metric.field == null ? [""] : ["_sum", "_count", "_bucket"] : "${name}${suffix}" => join(" or ", [
        for type in local.resources_of[metric.event] :
        "increase(logging_googleapis_com:user_${local.identifier}_${name}${suffix}{monitored_resource=\"${type}\",project_id=\"${var.project}\"}[%[1]s])"
      ])
    }
  ]...)

  # By a distribution's name, the mean of its values in such a window, for each set of its labels.
  mean = {
    for name, metric in local.metrics : name => join(" / ", [
      for suffix in ["_sum", "_count"] : "sum by (${join(", ", metric.labels)}) (${local.growth["${name}${suffix}"]})"
    ]) if metric.field != null
  }

  subscription_pattern = { for name in keys(local.topics) : name => replace("${var.name}-${name}", "/[.+]/", "[$0]") }
  subscription_patterns = concat(
    values(local.subscription_pattern),
    google_pubsub_subscription.message_files[*].name,
    [for name in keys(local.triggered_functions) : "eventarc-${var.region}-${var.name}-${name}-[0-9]+-sub-[0-9]+"],
  )
  our_subscriptions = "project_id=\"${var.project}\",subscription_id=~\"${join("|", local.subscription_patterns)}\""
  our_services      = "monitored_resource=\"cloud_run_revision\",project_id=\"${var.project}\",service_name=~\"${join("|", local.service_names)}\""

  age_of           = "max by (subscription_id) (pubsub_googleapis_com:subscription_oldest_unacked_message_age{project_id=\"${var.project}\",subscription_id=~\"%s\"})"
  subscription_age = format(local.age_of, join("|", local.subscription_patterns))
  file_age         = format(local.age_of, join("|", [for name in local.filed_topics : local.subscription_pattern[name]]))
  undelivered      = "max by (subscription_id) (pubsub_googleapis_com:subscription_num_undelivered_messages{project_id=\"${var.project}\",subscription_id=\"${google_pubsub_subscription.undelivered.name}\"})"
}

resource "google_logging_metric" "this" {
  for_each = local.metrics

  project = var.project
  name    = "${local.identifier}_${each.key}"
  filter = join(" AND ", concat(
    ["(${local.our_logs})", "jsonPayload.event=\"${each.value.event}\""],
    [for field in each.value.field[*] : "jsonPayload.${field}:*"],
    [for name, condition in local.only_where : "(${condition})" if name == each.key],
  ))
  value_extractor  = each.value.field == null ? null : "EXTRACT(jsonPayload.${each.value.field})"
  label_extractors = { for label in each.value.labels : label => "EXTRACT(jsonPayload.${label})" }

  metric_descriptor {
    metric_kind = "DELTA"
    value_type  = each.value.field == null ? "INT64" : "DISTRIBUTION"
    unit        = each.value.unit

    dynamic "labels" {
      for_each = each.value.labels

      content {
        key        = labels.value
        value_type = "STRING"
      }
    }
  }

  dynamic "bucket_options" {
    for_each = each.value.field[*]

    content {
      exponential_buckets {
        scale              = 0.125
        growth_factor      = 2
        num_finite_buckets = contains(local.percentiles, each.key) ? 24 : 1
      }
    }
  }

  depends_on = [google_project_service.this]
}
