# Plans each example, which finds what `validate` cannot: values that the module refuses.

mock_provider "google" {
  mock_data "google_project" {
    defaults = { number = "123456789012" }
  }
  mock_resource "google_service_account" {
    defaults = { name = "projects/acme/serviceAccounts/anyone@acme-prod.iam.gserviceaccount.com" }
  }
  mock_resource "google_pubsub_topic" {
    defaults = { id = "projects/acme/topics/any" }
  }
}

mock_provider "time" {}

variables {
  project               = "acme"
  email                 = "data@example.com"
  image                 = "europe-west1-docker.pkg.dev/acme/images/sinkwell:1"
  function_folder       = "tests/deployment"
  brokers               = ["broker-1.example.com:9092"]
  pagerduty_service_key = "0123456789abcdef"
}

run "example_functions" {
  command = plan

  module {
    source = "../examples/functions"
  }

  assert {
    condition     = strcontains(output.shell, "export SINKWELL_BIGQUERY_DATASET='raw_data'\n")
    error_message = "The example must say how the command line finds its dataset."
  }
}

run "example_cloud_run" {
  command = plan

  module {
    source = "../examples/cloud-run"
  }

  assert {
    condition     = strcontains(output.shell, "export SINKWELL_BIGQUERY_DATASET='raw_data'\n")
    error_message = "The example must say how the command line finds its dataset."
  }
}

run "example_kafka" {
  command = plan

  module {
    source = "../examples/kafka"
  }

  assert {
    condition     = strcontains(output.shell, "export SINKWELL_BIGQUERY_DATASET='raw_data'\n")
    error_message = "The example must say how the command line finds its dataset."
  }
}

run "example_sync" {
  command = plan

  variables {
    sync_image = "europe-west1-docker.pkg.dev/acme/images/sinkwell-sync:1"
  }

  module {
    source = "../examples/sync"
  }

  assert {
    condition     = strcontains(output.shell, "export SINKWELL_BIGQUERY_DATASET='raw_data'\n")
    error_message = "The example must say how the command line finds its dataset."
  }
}
