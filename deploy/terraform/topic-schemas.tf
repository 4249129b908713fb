# The messages of a topic with a schema name it, and whoever reads them fetches it.
# A schema in another project needs the same permission there.

# Pub/Sub's own role for viewers can also list every topic and subscription.
resource "google_project_iam_custom_role" "reads_schemas" {
  count = min(length(local.topics), 1)

  project     = var.project
  role_id     = "${local.identifier}_schemas"
  title       = "${var.name}: read schemas"
  permissions = ["pubsub.schemas.get"]

  depends_on = [google_project_service.this]
}

resource "google_project_iam_member" "reads_schemas" {
  count = min(length(local.topics), 1)

  project = var.project
  role    = google_project_iam_custom_role.reads_schemas[0].name
  member  = local.member["ingest"]
}
