# One account for each job, with the permissions of the calls that its code makes.

locals {
  append_permissions = [
    "bigquery.datasets.get",
    "bigquery.tables.create",
    "bigquery.tables.get",
    "bigquery.tables.update",
    "bigquery.tables.updateData",
  ]

  table_permissions = concat(
    local.append_permissions,
    ["bigquery.routines.create", "bigquery.routines.update", "bigquery.tables.getData", "bigquery.tables.list"],
    # It also lets an account change who may read the dataset, so it is not given unasked.
    var.authorized_views ? ["bigquery.datasets.update"] : [],
    # A column that is added again in another type gets its tags back.
    length(var.policy_tags) == 0 ? [] : ["bigquery.tables.setCategory"],
  )

  maintain_permissions = concat(
    local.table_permissions,
    var.snapshots == null ? [] : local.snapshot_permissions,
    var.exports == null ? [] : ["bigquery.tables.export"],
  )

  # The accounts that run Sinkwell.
  runners = merge(
    {
      maintain = {
        dataset   = local.maintain_permissions
        runs_jobs = true
        secrets   = var.secrets
      }
    },
    length(local.topics) == 0 ? {} : {
      ingest = { dataset = local.append_permissions, runs_jobs = false, secrets = var.secrets }
    },
    var.kafka == null ? {} : {
      kafka = {
        dataset   = concat(local.append_permissions, local.kafka_reads_log ? ["bigquery.tables.getData"] : [])
        runs_jobs = local.kafka_reads_log
        secrets   = merge(var.secrets, var.kafka.secrets)
      }
    },
    var.sync == null ? {} : {
      sync = {
        # It makes a new table's views itself.
        dataset   = local.table_permissions
        runs_jobs = true
        secrets   = var.secrets
      }
    },
  )
  kafka_reads_log = try(var.kafka.delivery, "") == "exactly-once"
  writers         = setsubtract(keys(local.runners), ["maintain"])

  accounts = concat(keys(local.runners), ["scheduler"], local.pushed ? ["push"] : [], local.functions ? ["build"] : [])
  member   = { for job, account in google_service_account.this : job => "serviceAccount:${account.email}" }

  # By job, the variables that come from secrets.
  secret_environment = {
    for job, runner in local.runners : job => merge(runner.secrets, {
      CDC_DEAD_LETTER_KEY = {
        secret  = google_secret_manager_secret.dead_letter_key.secret_id
        version = google_secret_manager_secret_version.dead_letter_key.version
      }
    })
  }

  secret_readers = merge([
    for job, runner in local.runners : {
      for secret in distinct(concat(values(runner.secrets)[*].secret, [for source in values(local.sync_sources) : source.password.secret if job == "sync"])) :
      "${job}/${secret}" => { job = job, secret = secret }
    }
  ]...)
  object_readers = {
    for pair in setproduct(local.writers, setunion(var.lookup_buckets, keys(var.notifying_buckets))) :
    join("/", pair) => { job = pair[0], bucket = pair[1] }
  }
}

resource "google_service_account" "this" {
  for_each = toset(local.accounts)

  project      = var.project
  account_id   = "${var.name}-${each.key}"
  display_name = "${var.name}: ${each.key}"

  depends_on = [google_project_service.this]
}

# BigQuery's own roles for writers can also read and delete every table.
resource "google_project_iam_custom_role" "dataset" {
  for_each = local.runners

  project     = var.project
  role_id     = "${local.identifier}_${each.key}"
  title       = "${var.name}: ${each.key}"
  permissions = each.value.dataset

  depends_on = [google_project_service.this]
}

resource "google_bigquery_dataset_iam_member" "runner" {
  for_each = local.runners

  project    = var.project
  dataset_id = google_bigquery_dataset.this.dataset_id
  role       = google_project_iam_custom_role.dataset[each.key].name
  member     = local.member[each.key]
}

resource "google_bigquery_dataset_iam_member" "other" {
  for_each = { for pair in setproduct(var.datasets, keys(local.runners)) : join("/", pair) => pair }

  project    = var.project
  dataset_id = google_bigquery_dataset.other[each.value[0]].dataset_id
  role       = google_project_iam_custom_role.dataset[each.value[1]].name
  member     = local.member[each.value[1]]
}

# A merge reads every column. An append needs nothing for a tagged one.
resource "google_data_catalog_policy_tag_iam_member" "reads_tagged_columns" {
  count = length(var.policy_tags)

  policy_tag = var.policy_tags[count.index]
  role       = "roles/datacatalog.categoryFineGrainedReader"
  member     = local.member["maintain"]

  depends_on = [google_project_service.this]
}

resource "google_storage_bucket_iam_member" "stores_dead_letters" {
  for_each = local.writers

  bucket = google_storage_bucket.dead_letters.name
  role   = "roles/storage.objectCreator"
  member = local.member[each.key]
}

# This role is storage.objects.get alone.
resource "google_storage_bucket_iam_member" "reads_objects" {
  for_each = local.object_readers

  bucket = each.value.bucket
  role   = "roles/storage.legacyObjectReader"
  member = local.member[each.value.job]
}

resource "google_secret_manager_secret_iam_member" "reads_settings" {
  for_each = local.runners

  project   = var.project
  secret_id = google_secret_manager_secret.settings.secret_id
  role      = "roles/secretmanager.secretAccessor"
  member    = local.member[each.key]
}

resource "google_secret_manager_secret_iam_member" "reads_secret" {
  for_each = local.secret_readers

  project   = var.project
  secret_id = each.value.secret
  role      = "roles/secretmanager.secretAccessor"
  member    = local.member[each.value.job]
}

# A grant takes a while to hold, and a build or a revision that starts before then fails the apply.
resource "time_sleep" "grants" {
  create_duration = "60s"
  triggers = {
    for_accounts = join(",", local.accounts)
    for_jobs     = join(",", concat([local.job_project], var.reservation[*]))
    for_secrets  = join(",", keys(local.secret_readers))
    for_the_key  = google_secret_manager_secret.dead_letter_key.secret_id
  }

  depends_on = [
    google_artifact_registry_repository_iam_member.build,
    google_bigquery_dataset_iam_member.other,
    google_bigquery_dataset_iam_member.runner,
    google_bigquery_dataset_iam_member.snapshots,
    google_project_iam_member.build_logs,
    google_project_iam_member.build_reads_source,
    google_project_iam_member.lists_jobs,
    google_project_iam_member.reads_schemas,
    google_project_iam_member.runs_jobs,
    google_project_iam_member.uses_reservation,
    google_project_service.jobs,
    google_secret_manager_secret_iam_member.reads_dead_letter_key,
    google_secret_manager_secret_iam_member.reads_secret,
    google_secret_manager_secret_iam_member.reads_settings,
    google_storage_bucket_iam_member.archives_undelivered,
    google_storage_bucket_iam_member.exports,
    google_storage_bucket_iam_member.keeps_sync_state,
    google_storage_bucket_iam_member.reads_objects,
    google_storage_bucket_iam_member.stores_dead_letters,
  ]
}
