# A job that reads a database at a private address every 15 minutes, and no Pub/Sub. The secret shop-password must exist.

terraform {
  required_version = ">= 1.9"
}

variable "project" {
  type = string
}

variable "image" {
  description = "The JVM or native image that deploy/cloudbuild.yaml built."
  type        = string
}

variable "sync_image" {
  description = "The image that it built from Dockerfile.sync."
  type        = string
}

module "sinkwell" {
  source = "../../terraform"

  project      = var.project
  region       = "europe-west1"
  dataset      = "raw_data"
  target       = "cloud-run"
  image        = var.image
  network      = { network = "default", subnetwork = "default" }
  alert_emails = ["data@example.com"]

  sync = {
    image = var.sync_image
    sources = {
      shop = { url = "jdbc:postgresql://10.0.0.3/shop?user=app&sslmode=require", password = { secret = "shop-password" } }
    }
  }
}

output "dashboard_url" {
  value = module.sinkwell.dashboard_url
}

output "shell" {
  value = module.sinkwell.shell
}
