# Runs against the providers' real schemas, with mocks in place of Google Cloud. The tests in dev.sinkwell.deploy read what the runs render.

mock_provider "google" {
  mock_data "google_project" {
    defaults = { number = "123456789012" }
  }
  mock_data "google_storage_bucket" {
    defaults = { project_number = 210987654321 }
  }
  mock_data "google_storage_project_service_account" {
    defaults = { email_address = "service-210987654321@gs-project-accounts.iam.gserviceaccount.com" }
  }
  mock_resource "google_service_account" {
    defaults = { name = "projects/acme/serviceAccounts/anyone@acme-prod.iam.gserviceaccount.com" }
  }
  mock_resource "google_secret_manager_secret_version" {
    defaults = { version = "7", name = "projects/123456789012/secrets/any/versions/7" }
  }
  mock_resource "google_pubsub_topic" {
    defaults = { id = "projects/acme/topics/any" }
  }
}

mock_provider "time" {}

variables {
  project  = "acme"
  region   = "europe-west1"
  dataset  = "cdc"
  target   = "cloud-run"
  image    = "europe-west1-docker.pkg.dev/acme/images/sinkwell:1"
  topics   = ["changes"]
  secrets  = { CDC_HASH_SECRET = { secret = "hash" } }
  settings = <<-YAML
    sinkwell:
      tables:
        t: {hash: [email]}
  YAML

  # So that the tests can clean up.
  deletion_protection = false
}

run "cloud_run" {
  variables {
    location        = "EU"
    existing_topics = { "db1.orders" = "projects/other/topics/db1.public.orders" }
    publishers      = ["serviceAccount:debezium@acme.iam.gserviceaccount.com"]
    alert_emails    = ["data@example.com"]
    runbook_url     = "https://example.com/runbook.md"
  }

  assert {
    condition     = google_bigquery_dataset.this.location == "EU" && google_storage_bucket.dead_letters.location == "EU"
    error_message = "The data must stay in its location."
  }

  assert {
    condition     = keys(google_pubsub_topic.this) == ["changes"] && google_pubsub_subscription.this["db1.orders"].topic == "projects/other/topics/db1.public.orders"
    error_message = "An existing topic is subscribed to, and not made."
  }

  assert {
    condition = alltrue([
      for subscription in google_pubsub_subscription.this :
      subscription.ack_deadline_seconds == 600
      && subscription.expiration_policy[0].ttl == ""
      && subscription.retry_policy[0].maximum_backoff == "600s"
      && subscription.dead_letter_policy[0].max_delivery_attempts == 100
      && subscription.push_config[0].push_endpoint == "${google_cloud_run_v2_service.this["ingest"].uri}/pubsub"
      && "serviceAccount:${subscription.push_config[0].oidc_token[0].service_account_email}" == google_cloud_run_v2_service_iam_member.caller["ingest"].member
    ])
    error_message = "A subscription must push as the account that may call ingest, wait, retry, and never expire."
  }

  assert {
    condition     = keys(google_pubsub_subscription_iam_member.forwards_undelivered) == ["changes", "db1.orders"]
    error_message = "Pub/Sub can set aside only the messages of subscriptions that it may read."
  }

  assert {
    condition = alltrue([
      for target in google_cloud_scheduler_job.maintain.http_target :
      target.uri == "${google_cloud_run_v2_service.this["maintain"].uri}/maintain"
      && "serviceAccount:${target.oidc_token[0].service_account_email}" == google_cloud_run_v2_service_iam_member.caller["maintain"].member
    ]) && google_cloud_scheduler_job.maintain.attempt_deadline == "600s"
    error_message = "Scheduler must call maintenance as the account that may, and outwait its deadline."
  }

  assert {
    condition = alltrue([
      for job, service in google_cloud_run_v2_service.this :
      service.ingress == "INGRESS_TRAFFIC_INTERNAL_ONLY"
      && service.template[0].service_account == google_service_account.this[job].email
      && service.template[0].scaling[0].min_instance_count == 0
      && service.template[0].containers[0].resources[0].cpu_idle
    ]) && google_cloud_run_v2_service.this["ingest"].template[0].scaling[0].max_instance_count == 10
    error_message = "A service is internal, has its own account, costs nothing when idle, and has a ceiling."
  }

  assert {
    condition = (keys(google_project_iam_member.runs_jobs) == ["maintain"]
      && !contains(google_project_iam_custom_role.dataset["ingest"].permissions, "bigquery.tables.getData")
    && keys(google_storage_bucket_iam_member.stores_dead_letters) == ["ingest"])
    error_message = "Ingest may neither read rows nor run jobs, and maintenance has no dead letters to store."
  }

  assert {
    condition = (google_project_iam_member.lists_jobs.project == "acme" && google_project_iam_member.lists_jobs.member == local.member["maintain"]
      && google_project_iam_custom_role.reads_schemas[0].permissions == toset(["pubsub.schemas.get"])
    && google_project_iam_custom_role.lists_jobs.permissions == toset(["bigquery.jobs.list"]) && length(google_project_iam_member.uses_reservation) == 0)
    error_message = "Maintenance lists its jobs where they run, which by default is the pipeline's project."
  }

  assert {
    condition = alltrue([
      for title, alert in google_monitoring_alert_policy.this :
      alert.notification_channels == tolist([google_monitoring_notification_channel.email["data@example.com"].name])
      && length(alert.documentation[0].content) > 200 && !strcontains(alert.documentation[0].content, "$")
    ]) && google_monitoring_alert_policy.this["Stale table"].documentation[0].links[0].url == "https://example.com/runbook.md#stale-table"
    error_message = "Each alert must reach the channels, with its entry of the runbook filled in."
  }
}

run "functions" {
  variables {
    target          = "functions"
    image           = null
    function_folder = "tests/deployment"
    topics          = ["changes"]
    existing_topics = { orders = "projects/other/topics/Shop.Orders+1" }
    network         = { network = "default", subnetwork = "default" }
  }

  assert {
    condition = (keys(google_cloudfunctions2_function.this) == ["ingest", "maintain"] && length(google_cloud_run_v2_service.this) == 0
    && alltrue([for function in google_cloudfunctions2_function.this : length(function.event_trigger) == 0]))
    error_message = "A new pipeline has two functions, and nothing of Eventarc's."
  }

  assert {
    condition = keys(google_pubsub_subscription.this) == ["changes", "orders"] && alltrue([
      for subscription in google_pubsub_subscription.this :
      subscription.message_retention_duration == "604800s"
      && subscription.ack_deadline_seconds == google_cloudfunctions2_function.this["ingest"].service_config[0].timeout_seconds
      && subscription.dead_letter_policy[0].max_delivery_attempts == 100
      && subscription.push_config[0].oidc_token[0].audience == google_cloudfunctions2_function.this["ingest"].service_config[0].uri
      && "serviceAccount:${subscription.push_config[0].oidc_token[0].service_account_email}" == google_cloud_run_v2_service_iam_member.function_caller["ingest"].member
    ]) && keys(google_pubsub_subscription_iam_member.forwards_undelivered) == ["changes", "orders"]
    error_message = "A function's subscriptions must keep and set aside messages as a service's do, and push as the account that may call it."
  }

  assert {
    condition = (google_pubsub_subscription.this["orders"].push_config[0].push_endpoint
    == "${google_cloudfunctions2_function.this["ingest"].service_config[0].uri}/?topic=projects%2Fother%2Ftopics%2FShop.Orders%2B1")
    error_message = "The function must be told the topic, after which tables are named."
  }

  assert {
    condition     = alltrue([for function in google_cloudfunctions2_function.this : function.service_config[0].ingress_settings == "ALLOW_INTERNAL_ONLY"])
    error_message = "A function is internal."
  }
}

run "functions_with_files" {
  variables {
    target               = "functions"
    image                = null
    function_folder      = "tests/deployment"
    existing_topics      = { orders = "projects/other/topics/Shop.Orders+1" }
    network              = { network = "default", subnetwork = "default" }
    settings             = "sinkwell: {storage: {buckets: [own, also-own]}}"
    storage_subscription = {}
  }

  assert {
    condition = alltrue([
      for name, subscription in google_pubsub_subscription.this :
      subscription.name == "sinkwell-${name}" && length(subscription.push_config) == 0
      && subscription.cloud_storage_config[0].bucket == google_storage_notification.message_files[0].bucket
      && subscription.cloud_storage_config[0].avro_config[0].write_metadata
      && subscription.cloud_storage_config[0].max_duration == "300s"
    ])
    error_message = "The subscriptions that pushed must be the ones that write files, with metadata, into the bucket that notifies."
  }

  assert {
    condition = (google_pubsub_subscription.message_files[0].topic == google_storage_notification.message_files[0].topic
      && google_pubsub_subscription.message_files[0].ack_deadline_seconds == 600
      && google_pubsub_subscription.message_files[0].dead_letter_policy[0].max_delivery_attempts == 100
      && google_pubsub_subscription_iam_member.forwards_undelivered_files[0].subscription == "sinkwell-message-files"
    && google_storage_bucket_iam_member.reads_message_files[0].member == local.member["ingest"])
    error_message = "A file's notification must be delivered as carefully as a message, to an account that may read the file."
  }

  assert {
    condition = one(google_storage_bucket.message_files[0].lifecycle_rule[0].condition).age * 86400 > sum([
      for subscription in [google_pubsub_subscription.message_files[0], google_pubsub_subscription.undelivered] :
      tonumber(trimsuffix(subscription.message_retention_duration, "s"))
    ])
    error_message = "A file must outlast its notification, also when that is undelivered."
  }

  assert {
    condition     = local.environment.SINKWELL_STORAGE_BUCKETS == "own,also-own,sinkwell-123456789012-messages"
    error_message = "The buckets that the settings allow must stay allowed."
  }
}

run "everything" {
  variables {
    name                   = "shop-cdc"
    topics                 = ["changes"]
    notifying_buckets      = { acme-datastream = "shop/" }
    lookup_buckets         = ["acme-lookups"]
    snapshots              = {}
    exports                = { location = "EU", every_hours = 6, keep_days = 0.5 }
    existing_topics        = { clicks = "projects/other/topics/clicks" }
    storage_subscription   = { topics = ["clicks"], every_minutes = 4 }
    job_project            = "acme-jobs"
    reservation            = "projects/acme-admin/locations/europe-west1/reservations/etl"
    authorized_views       = true
    policy_tags            = ["projects/acme/locations/europe-west1/taxonomies/1/policyTags/2"]
    pagerduty_service_key  = "0123456789abcdef"
    stale_minutes_by_table = { big = 400, urgent = 2 }
    network                = { network = "default", subnetwork = "default" }
    kafka = {
      bootstrap_servers = ["broker-1.example.com:9092", "broker-2.example.com:9092"]
      topics            = ["db1.public.*"]
      delivery          = "exactly-once"
      secrets           = { SINKWELL_KAFKA_PROPERTIES_SSL_KEY_PASSWORD = { secret = "kafka" } }
    }
    sync = {
      image = "europe-west1-docker.pkg.dev/acme/images/sinkwell-sync:1"
      sources = {
        shop    = { url = "jdbc:postgresql://10.0.0.3/shop?user=app", password = { secret = "shop" } }
        Old_CRM = { url = "jdbc:mysql://10.0.0.4/crm?user=app", password = { secret = "crm", version = "2" } }
      }
    }
  }

  assert {
    condition     = keys(google_secret_manager_secret_iam_member.reads_secret) == ["ingest/hash", "kafka/hash", "kafka/kafka", "maintain/hash", "sync/crm", "sync/hash", "sync/shop"]
    error_message = "Only the Kafka worker and sync may read their own secrets."
  }

  assert {
    condition     = keys(google_project_iam_member.runs_jobs) == ["kafka", "maintain", "sync"] && contains(google_project_iam_custom_role.dataset["kafka"].permissions, "bigquery.tables.getData")
    error_message = "An exactly-once Kafka worker queries the log."
  }

  assert {
    condition = (alltrue([for grant in concat(values(google_project_iam_member.runs_jobs), [google_project_iam_member.lists_jobs]) : grant.project == "acme-jobs"])
      && google_project_service.jobs[0].project == "acme-jobs" && google_bigquery_dataset.this.project == "acme"
      && [for job, grant in google_project_iam_member.uses_reservation : "${job} ${grant.project}"] == ["kafka acme-admin", "maintain acme-admin", "sync acme-admin"]
    && google_project_iam_custom_role.uses_reservation[0].permissions == toset(["bigquery.reservations.use"]))
    error_message = "Jobs are run and listed in their own project, and a reservation is used in the one that holds it."
  }

  assert {
    condition = (length(google_pubsub_subscription.this["clicks"].cloud_storage_config) == 1 && length(google_pubsub_subscription.this["changes"].push_config) == 1
    && local.environment.SINKWELL_STORAGE_BUCKETS == "acme-datastream,shop-cdc-123456789012-messages")
    error_message = "Only the named topics are delivered as files, and ingest may follow both kinds of notification."
  }

  assert {
    condition = (strcontains(google_monitoring_alert_policy.this["Over budget"].documentation[0].subject, "$${metric.label.table}")
    && strcontains(google_monitoring_alert_policy.this["Over budget"].documentation[0].subject, "$${metric.label.value} TiB"))
    error_message = "The alert must name the table and the budget."
  }

  assert {
    condition = (google_storage_notification.this["acme-datastream"].object_name_prefix == "shop/"
      && contains(keys(google_pubsub_subscription.this), "objects")
    && contains(keys(google_storage_bucket_iam_member.reads_objects), "ingest/acme-datastream"))
    error_message = "A bucket's notifications must reach ingest, which must be able to read the objects."
  }

  assert {
    condition     = contains(google_project_iam_custom_role.dataset["maintain"].permissions, "bigquery.tables.createSnapshot") && google_bigquery_dataset.snapshots[0].location == "europe-west1"
    error_message = "Snapshots need their permission, and a dataset in the same location."
  }

  assert {
    condition = (length(setsubtract(["bigquery.tables.export", "bigquery.datasets.update", "bigquery.tables.setCategory"], google_project_iam_custom_role.dataset["maintain"].permissions)) == 0
    && google_data_catalog_policy_tag_iam_member.reads_tagged_columns[0].member == local.member["maintain"])
    error_message = "Maintenance must be able to export, update authorized views, and read and keep tagged columns."
  }

  assert {
    condition     = keys(google_secret_manager_secret_iam_member.reads_dead_letter_key) == ["ingest", "kafka", "maintain", "sync"] && length(google_secret_manager_secret_version.dead_letter_key.secret_data) == 64
    error_message = "Whatever runs Sinkwell must be able to read a long key for the dead letters."
  }

  assert {
    condition     = length(google_monitoring_alert_policy.this) == length(local.runbook) && length(google_monitoring_notification_channel.pagerduty) == 1
    error_message = "The runbook must have no entry without an alert, and PagerDuty must be told."
  }
}

run "pull" {
  variables {
    pull = { instances = 2, delivery = "exactly-once" }
  }

  assert {
    condition     = length(google_pubsub_subscription.this["changes"].push_config) == 0 && google_pubsub_subscription.this["changes"].enable_exactly_once_delivery
    error_message = "A worker's subscription is not pushed."
  }

  assert {
    condition     = keys(google_cloud_run_v2_service.this) == ["maintain"] && keys(google_service_account.this) == ["ingest", "maintain", "scheduler"] && keys(google_pubsub_subscription_iam_member.pulls) == ["changes"]
    error_message = "The worker takes the place of the ingest service and its caller."
  }
}

run "kafka_alone" {
  variables {
    topics   = []
    kafka    = { bootstrap_servers = ["broker-1.example.com:9092"], topics = ["orders"] }
    settings = null
    region   = "us-east5"
  }

  assert {
    condition     = google_cloud_scheduler_job.maintain.region == "us-central1" && strcontains(google_monitoring_alert_policy.this["Maintenance not running"].documentation[0].content, "--location us-central1")
    error_message = "A region without Scheduler is called from one that has it."
  }

  assert {
    condition     = !contains(google_project_iam_custom_role.dataset["maintain"].permissions, "bigquery.datasets.update")
    error_message = "Unless asked, no account may change who reads the dataset."
  }

  assert {
    condition     = keys(google_service_account.this) == ["kafka", "maintain", "scheduler"] && keys(google_project_iam_member.runs_jobs) == ["maintain"]
    error_message = "An at-least-once worker runs no jobs, and nothing is pushed."
  }
}

run "sync_alone" {
  variables {
    topics  = []
    network = { network = "default", subnetwork = "private" }
    sync = {
      image   = "europe-west1-docker.pkg.dev/acme/images/sinkwell-sync:1"
      sources = { shop = { url = "jdbc:postgresql://10.0.0.3/shop?user=app", password = { secret = "shop-password" } } }
    }
  }

  assert {
    condition     = keys(google_service_account.this) == ["maintain", "scheduler", "sync"] && keys(google_cloud_run_v2_service.this) == ["maintain"]
    error_message = "Nothing is pushed, so there is no service that ingests."
  }

  assert {
    condition     = google_cloud_run_v2_job.sync["shop"].template[0].template[0].vpc_access[0].network_interfaces[0].subnetwork == "private"
    error_message = "The job must reach the database's network."
  }

  assert {
    condition = (endswith(google_cloud_scheduler_job.sync["shop"].http_target[0].uri, "/locations/europe-west1/jobs/${google_cloud_run_v2_job.sync["shop"].name}:run")
    && google_cloud_run_v2_job_iam_member.starts_sync["shop"].member == local.member["scheduler"])
    error_message = "The scheduler must start the job, and be allowed to."
  }

  assert {
    condition     = endswith(google_storage_bucket_iam_member.keeps_sync_state[0].condition[0].expression, "-dead-letters/objects/sync/\")")
    error_message = "Sync may replace its state, and no dead letter."
  }
}

run "a_password_in_a_url_is_refused" {
  command = plan

  variables {
    sync = { image = "any", sources = { shop = { url = "jdbc:mysql://db/shop?user=app&password=secret", password = { secret = "shop" } } } }
  }

  expect_failures = [var.sync]
}

run "data_is_protected" {
  command = plan

  variables {
    deletion_protection  = true
    snapshots            = {}
    exports              = { location = "EU" }
    storage_subscription = {}
  }

  assert {
    condition = alltrue([
      for holder in [
        google_bigquery_dataset.this, google_bigquery_dataset.snapshots[0], google_storage_bucket.dead_letters, google_storage_bucket.exports[0],
        google_pubsub_topic.this["changes"], google_pubsub_subscription.this["changes"], google_pubsub_subscription.undelivered,
        google_secret_manager_secret.dead_letter_key, google_storage_bucket.message_files[0], google_pubsub_subscription.message_files[0],
      ] : holder.deletion_policy == "PREVENT"
    ])
    error_message = "What holds data must refuse to be destroyed."
  }
}

run "wrong_values_are_refused" {
  command = plan

  variables {
    name                         = "Sinkwell"
    dataset                      = "acme.cdc"
    image                        = null
    settings                     = "sinkwell.yaml"
    existing_topics              = { orders = "orders" }
    publishers                   = ["allUsers"]
    environment                  = { CDC_DEAD_LETTER_KEY = "in clear" }
    policy_tags                  = ["personal"]
    maintain_every_minutes       = 7
    maintenance_deadline_minutes = 30
    snapshots                    = { every_hours = 24, keep_days = 1 }
    job_project                  = "projects/acme"
    reservation                  = "projects/acme/locations/US/reservations/etl"
  }

  expect_failures = [
    var.name, var.dataset, var.image, var.settings, var.existing_topics, var.publishers,
    var.maintain_every_minutes, var.maintenance_deadline_minutes, var.snapshots, var.environment, var.policy_tags,
    var.job_project, var.reservation,
  ]
}

run "functions_need_their_jar" {
  command = plan

  variables {
    target          = "functions"
    function_folder = "tests/missing"
  }

  expect_failures = [var.function_folder]
}

run "settings_that_are_all_comments_are_refused" {
  command = plan

  variables {
    settings = "# sinkwell:\n#   tables: {}\n"
  }

  expect_failures = [var.settings]
}

run "a_pipeline_needs_a_source" {
  command = plan

  variables {
    topics = []
  }

  expect_failures = [var.topics]
}

run "files_that_would_expire_before_their_notification_are_refused" {
  command = plan

  variables {
    storage_subscription = { keep_days = 30 }
  }

  expect_failures = [var.storage_subscription]
}

run "files_of_an_unknown_topic_are_refused" {
  command = plan

  variables {
    storage_subscription = { topics = ["chnages"] }
  }

  expect_failures = [var.storage_subscription]
}

run "a_dataset_for_each_database" {
  command = plan

  variables {
    datasets = ["shop", "crm"]
  }

  assert {
    condition     = toset([for dataset in google_bigquery_dataset.other : "${dataset.location}/${dataset.dataset_id}"]) == toset(["europe-west1/shop", "europe-west1/crm"])
    error_message = "Each dataset is made beside the first."
  }
  assert {
    condition     = toset(keys(google_bigquery_dataset_iam_member.other)) == toset(["crm/ingest", "crm/maintain", "shop/ingest", "shop/maintain"])
    error_message = "Each account has its role on each dataset."
  }
}
