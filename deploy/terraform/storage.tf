resource "google_bigquery_dataset" "this" {
  project                    = var.project
  dataset_id                 = var.dataset
  location                   = local.location
  labels                     = local.labels
  delete_contents_on_destroy = false
  deletion_policy            = local.deletion_policy

  depends_on = [google_project_service.this]
}

# The accounts may not make datasets, so each that the setting `dataset` can come to is made here.
resource "google_bigquery_dataset" "other" {
  for_each = var.datasets

  project                    = var.project
  dataset_id                 = each.key
  location                   = local.location
  labels                     = local.labels
  delete_contents_on_destroy = false
  deletion_policy            = local.deletion_policy

  depends_on = [google_project_service.this]
}

resource "google_storage_bucket" "dead_letters" {
  project                     = var.project
  name                        = "${local.bucket_prefix}-dead-letters"
  location                    = local.location
  labels                      = local.labels
  uniform_bucket_level_access = true
  public_access_prevention    = "enforced"
  force_destroy               = false
  deletion_policy             = local.deletion_policy

  depends_on = [google_project_service.this]
}

locals {
  # A bucket's name is global and has 63 characters at most, so it takes the project's number and not its id.
  bucket_prefix = "${var.name}-${data.google_project.this.number}"
}
