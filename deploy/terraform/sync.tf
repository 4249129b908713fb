# For each source database, a job that runs `sinkwell sync` on a schedule. It only appends: maintenance has its own.

locals {
  sync_sources = try(var.sync.sources, {})
  sync_jobs    = { for source in keys(local.sync_sources) : source => "${var.name}-sync-${replace(lower(source), "_", "-")}" }
  sync_minutes = try(var.sync.every_minutes, 15)

  # Room for two runs that fail, and one that takes a while.
  sync_window = "${3 * local.sync_minutes + 15}m"
}

resource "google_cloud_run_v2_job" "sync" {
  for_each = local.sync_sources

  project             = var.project
  name                = local.sync_jobs[each.key]
  location            = var.region
  labels              = local.labels
  deletion_protection = false

  template {
    template {
      service_account = google_service_account.this["sync"].email
      timeout         = "${var.sync.timeout_hours * 3600}s"
      # The next run goes on where this one stopped.
      max_retries = 0

      containers {
        image = var.sync.image
        args  = ["sync", "--source", each.value.url, "--name", each.key, "--no-maintain", "--json"]

        resources {
          limits = { cpu = "1", memory = "${var.sync.memory_mib}Mi" }
        }

        dynamic "env" {
          for_each = local.environment

          content {
            name  = env.key
            value = env.value
          }
        }

        dynamic "env" {
          for_each = merge(local.secret_environment["sync"], { CDC_SOURCE_PASSWORD = each.value.password })

          content {
            name = env.key

            value_source {
              secret_key_ref {
                secret  = env.value.secret
                version = env.value.version
              }
            }
          }
        }

        volume_mounts {
          name       = "settings"
          mount_path = local.settings_folder
        }
      }

      volumes {
        name = "settings"

        secret {
          secret = google_secret_manager_secret.settings.secret_id

          items {
            path    = local.settings_file
            version = google_secret_manager_secret_version.settings.version
          }
        }
      }

      dynamic "vpc_access" {
        for_each = var.network[*]

        content {
          egress = "PRIVATE_RANGES_ONLY"

          network_interfaces {
            network    = vpc_access.value.network
            subnetwork = vpc_access.value.subnetwork
          }
        }
      }
    }
  }

  depends_on = [time_sleep.grants]
}

resource "google_storage_bucket_iam_member" "keeps_sync_state" {
  count = length(var.sync[*])

  bucket = google_storage_bucket.dead_letters.name
  role   = "roles/storage.objectUser"
  member = local.member["sync"]

  condition {
    title      = "Only the state of sync"
    expression = "resource.name.startsWith(\"projects/_/buckets/${google_storage_bucket.dead_letters.name}/objects/sync/\")"
  }
}

resource "google_cloud_run_v2_job_iam_member" "starts_sync" {
  for_each = google_cloud_run_v2_job.sync

  project  = var.project
  location = var.region
  name     = each.value.name
  role     = "roles/run.invoker"
  member   = local.member["scheduler"]
}

# A run that starts while the one before still holds the lease ends at once.
resource "google_cloud_scheduler_job" "sync" {
  for_each = local.sync_jobs

  project   = var.project
  region    = local.scheduler_region
  name      = each.value
  schedule  = local.sync_minutes == 60 ? "0 * * * *" : "*/${local.sync_minutes} * * * *"
  time_zone = "Etc/UTC"

  http_target {
    http_method = "POST"
    uri         = "https://run.googleapis.com/v2/projects/${var.project}/locations/${var.region}/jobs/${each.value}:run"

    oauth_token {
      service_account_email = google_service_account.this["scheduler"].email
    }
  }

  depends_on = [google_cloud_run_v2_job_iam_member.starts_sync]
}
