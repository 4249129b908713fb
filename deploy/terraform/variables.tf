variable "project" {
  description = "The id of the project that holds everything."
  type        = string
}

variable "region" {
  description = "Where the code runs. Choose one in or near the dataset's location."
  type        = string
}

variable "name" {
  description = "Starts the name of what is made, so that a project can hold several pipelines."
  type        = string
  default     = "sinkwell"

  validation {
    condition     = can(regex("^[a-z][a-z0-9-]{0,18}[a-z0-9]$", var.name))
    error_message = "name accepts 2 to 20 lower-case letters, digits and dashes, starting with a letter."
  }
}

variable "dataset" {
  description = "The BigQuery dataset to make."
  type        = string

  validation {
    condition     = can(regex("^\\w+$", var.dataset))
    error_message = "dataset accepts letters, digits and underscores, without the project."
  }
}

variable "datasets" {
  description = "More datasets to make and grant: each that the table setting `dataset` can come to."
  type        = set(string)
  default     = []
  nullable    = false

  validation {
    condition     = alltrue([for name in var.datasets : can(regex("^\\w+$", name)) && name != var.dataset])
    error_message = "datasets accepts names of letters, digits and underscores, other than dataset, and without placeholders."
  }
}

variable "location" {
  description = "The location of the dataset and the dead-letter bucket, such as EU. Default: the region."
  type        = string
  default     = null
}

variable "deletion_protection" {
  description = "Refuse to destroy what holds rows, objects or messages. Even without it, a dataset or bucket must be empty."
  type        = bool
  default     = true
}

variable "enable_apis" {
  description = "Enable the APIs that the pipeline needs. They are never disabled."
  type        = bool
  default     = true
}

# The code

variable "target" {
  description = "functions, or cloud-run."
  type        = string

  validation {
    condition     = contains(["functions", "cloud-run"], var.target)
    error_message = "target accepts functions or cloud-run."
  }
}

variable "function_folder" {
  description = "For functions: the folder target/function/deployment that `mvn package -Pfunction` makes."
  type        = string
  default     = null

  validation {
    condition     = var.target != "functions" || try(length(fileset(var.function_folder, "*.jar")) == 1, false)
    error_message = "function_folder must hold one jar. Run `mvn package -Pfunction`, and name target/function/deployment."
  }
}

variable "image" {
  description = "For cloud-run and for workers: the JVM or native image. Kafka needs the JVM one."
  type        = string
  default     = null

  validation {
    condition     = var.image != null || (var.target == "functions" && var.pull == null && var.kafka == null)
    error_message = "Cloud Run services and workers need an image; deploy/cloudbuild.yaml builds one."
  }
}

variable "settings" {
  description = "The text of a sinkwell.yaml, up to 64 KiB. It is kept in Secret Manager, and in Terraform's state."
  type        = string
  default     = "sinkwell: {}\n"
  nullable    = false

  validation {
    condition     = can(regex("(?m)^([^\\w#]*)sinkwell\"?\\s*:", var.settings)) && length(base64encode(var.settings)) <= 87380
    error_message = "settings accepts YAML that has everything under `sinkwell:`, up to 64 KiB. For a file, write file(\"sinkwell.yaml\")."
  }
}

variable "environment" {
  description = "More environment variables for all of the code. Those that the module sets win."
  type        = map(string)
  default     = {}

  validation {
    condition     = !contains(concat(keys(var.environment), keys(var.secrets), keys(try(var.kafka.secrets, {}))), "CDC_DEAD_LETTER_KEY")
    error_message = "The module makes CDC_DEAD_LETTER_KEY itself. Take it out of environment and secrets."
  }
}

variable "secrets" {
  description = "Environment variables for all of the code, from secrets that this project's Secret Manager already has."
  type        = map(object({ secret = string, version = optional(string, "latest") }))
  default     = {}
}

variable "lookup_buckets" {
  description = "The buckets that hold the lookup files of `enrich`."
  type        = set(string)
  default     = []
}

variable "network" {
  description = "A VPC network through which the code reaches private addresses, such as a database, brokers or a schema registry."
  type        = object({ network = string, subnetwork = string })
  default     = null
}

variable "memory_mib" {
  description = "The memory of an instance that ingests. Default: 512 for a service, 1024 for a function or worker."
  type        = number
  default     = null
}

variable "max_instances" {
  description = "The ceiling to which ingest scales from zero."
  type        = number
  default     = 10

  validation {
    condition     = var.max_instances >= 1
    error_message = "max_instances must be 1 or more."
  }
}

variable "concurrency" {
  description = "How many pushes one instance takes at a time."
  type        = number
  default     = 80
}

# Where changes come from

variable "topics" {
  description = "The names of Pub/Sub topics to make and subscribe to."
  type        = set(string)
  default     = []

  validation {
    condition     = length(var.topics) + length(var.existing_topics) + length(var.notifying_buckets) > 0 || ((var.kafka != null || var.sync != null) && var.pull == null)
    error_message = "Nothing would feed the pipeline. Give topics, existing_topics or notifying_buckets; or kafka or sync without pull."
  }

  validation {
    condition     = length(setintersection(concat(tolist(var.topics), keys(var.existing_topics)), ["objects", "undelivered", "undelivered-archive"])) == 0
    error_message = "The names objects, undelivered and undelivered-archive are the module's own. Choose another."
  }

  validation {
    condition     = length(setintersection(var.topics, keys(var.existing_topics))) == 0
    error_message = "A name stands in both topics and existing_topics. Keep one."
  }
}

variable "existing_topics" {
  description = "Topics to subscribe to, as short name = projects/PROJECT/topics/TOPIC."
  type        = map(string)
  default     = {}

  validation {
    condition     = alltrue([for id in var.existing_topics : can(regex("^projects/[^/]+/topics/[^/]+$", id))])
    error_message = "existing_topics accepts values like projects/PROJECT/topics/TOPIC."
  }
}

variable "publishers" {
  description = "Who may publish to the topics that are made, such as serviceAccount:debezium@PROJECT.iam.gserviceaccount.com."
  type        = list(string)
  default     = []

  validation {
    condition     = !contains(var.publishers, "allUsers") && !contains(var.publishers, "allAuthenticatedUsers")
    error_message = "Whoever can publish can write to the tables, so publishers must be named."
  }
}

variable "notifying_buckets" {
  description = "Buckets whose new objects are loaded, as bucket = the prefix of those objects, or \"\" for all."
  type        = map(string)
  default     = {}
}

variable "storage_subscription" {
  description = "Have Pub/Sub deliver topics as files in a bucket, which is made: far cheaper than a push for each message, and up to every_minutes later. topics defaults to all."
  type = object({
    topics        = optional(set(string))
    every_minutes = optional(number, 5)
    keep_days     = optional(number, 45)
  })
  default = null

  validation {
    condition     = contains(range(1, 11), try(var.storage_subscription.every_minutes, 5))
    error_message = "storage_subscription.every_minutes accepts a whole number from 1 to 10."
  }

  validation {
    condition     = try(var.storage_subscription.keep_days >= 39 && var.storage_subscription.keep_days % 1 == 0, true)
    error_message = "storage_subscription.keep_days accepts a whole number from 39 on: a file's notification may wait 7 days, and then 31 as an undelivered message."
  }

  validation {
    condition     = try(length(setsubtract(var.storage_subscription.topics, concat(tolist(var.topics), keys(var.existing_topics)))) == 0, true)
    error_message = "storage_subscription.topics accepts the names in topics and existing_topics."
  }

  validation {
    condition     = var.storage_subscription == null || (var.pull == null && length(var.topics) + length(var.existing_topics) > 0)
    error_message = "storage_subscription needs topics or existing_topics, and no pull: a worker takes messages in batches already."
  }

  validation {
    condition     = var.storage_subscription == null || !contains(concat(tolist(var.topics), keys(var.existing_topics)), "message-files")
    error_message = "With storage_subscription, the name message-files is the module's own. Choose another for the topic."
  }
}

variable "eventarc_triggers" {
  description = "For functions: whether each topic also has a function that Eventarc triggers. Default: only in a pipeline that began with them. false removes them, with what waits in their subscriptions."
  type        = bool
  default     = null
}

variable "pull" {
  description = "Read the subscriptions with workers that always run, instead of having messages pushed."
  type = object({
    instances = optional(number, 1)
    delivery  = optional(string, "at-least-once")
  })
  default = null

  validation {
    condition     = contains(["at-least-once", "exactly-once"], try(var.pull.delivery, "at-least-once"))
    error_message = "pull.delivery accepts at-least-once or exactly-once."
  }
}

variable "kafka" {
  description = "Read Kafka with workers that always run. Only they are given these secrets."
  type = object({
    bootstrap_servers = list(string)
    topics            = list(string)
    group             = optional(string)
    instances         = optional(number, 1)
    delivery          = optional(string, "at-least-once")
    secrets           = optional(map(object({ secret = string, version = optional(string, "latest") })), {})
  })
  default = null

  validation {
    condition     = contains(["at-least-once", "exactly-once"], try(var.kafka.delivery, "at-least-once"))
    error_message = "kafka.delivery accepts at-least-once or exactly-once."
  }
}

variable "sync" {
  description = "Read PostgreSQL or MySQL databases with scheduled jobs. The image is that of Dockerfile.sync, and a source's key is its --name."
  type = object({
    image          = string
    every_minutes  = optional(number, 15)
    timeout_hours  = optional(number, 24)
    memory_mib     = optional(number, 1024)
    slot_alert_gib = optional(number, 5)
    sources = map(object({
      url      = string
      password = object({ secret = string, version = optional(string, "latest") })
    }))
  })
  default = null

  validation {
    condition     = contains([1, 2, 3, 4, 5, 6, 10, 12, 15, 20, 30, 60], try(var.sync.every_minutes, 15))
    error_message = "sync.every_minutes accepts a divisor of 60."
  }

  validation {
    condition     = var.sync == null ? true : length(var.sync.sources) > 0 && alltrue([for name in keys(var.sync.sources) : can(regex("^\\w{0,19}[A-Za-z0-9]$", name))])
    error_message = "sync.sources needs a source. Its name has up to 20 letters, digits and underscores, and does not end in an underscore."
  }

  validation {
    condition     = alltrue([for source in values(try(var.sync.sources, {})) : can(regex("^jdbc:(postgresql|mysql)://[^@]+$", split("?", source.url)[0])) && !strcontains(lower(source.url), "password")])
    error_message = "A source's url is jdbc:postgresql://HOST/DATABASE?user=NAME or jdbc:mysql://HOST/DATABASE?user=NAME. Its password goes in Secret Manager."
  }
}

# Maintenance

variable "maintain_every_minutes" {
  description = "How often maintenance runs. The settings `maintenance.budget` and `interval` decide which tables a run merges."
  type        = number
  default     = 5

  validation {
    condition     = contains([1, 2, 3, 4, 5, 6, 10, 12, 15, 20, 30, 60], var.maintain_every_minutes)
    error_message = "maintain_every_minutes accepts a number that divides 60."
  }
}

variable "scheduler_region" {
  description = "Where the Scheduler job is. It holds no data. Default: the region, or one on its continent if it has no Scheduler."
  type        = string
  default     = null
}

variable "maintenance_deadline_minutes" {
  description = "How long one run may take. What it leaves goes to the next."
  type        = number
  default     = 9

  validation {
    condition     = contains(range(1, 30), var.maintenance_deadline_minutes)
    error_message = "maintenance_deadline_minutes accepts a whole number from 1 to 29, since Scheduler waits 30 at most."
  }
}

variable "job_project" {
  description = "The id of the project that runs BigQuery's jobs and pays for them. Default: project."
  type        = string
  default     = null

  validation {
    condition     = var.job_project == null || can(regex("^([a-z0-9.-]+:)?[a-z][a-z0-9-]+$", var.job_project))
    error_message = "job_project accepts a project's id, such as acme-analytics."
  }
}

variable "reservation" {
  description = "The reservation in which BigQuery's jobs run, as projects/PROJECT/locations/LOCATION/reservations/NAME. The setting maintenance.budget does not apply there."
  type        = string
  default     = null

  validation {
    condition     = var.reservation == null || try(lower(regex("^projects/[^/]+/locations/([^/]+)/reservations/[^/]+$", var.reservation)[0]) == lower(coalesce(var.location, var.region)), false)
    error_message = "reservation accepts projects/PROJECT/locations/LOCATION/reservations/NAME, in the dataset's location."
  }
}

variable "authorized_views" {
  description = "Whether any of the dataset's views is an authorized view. To update those, maintenance gets bigquery.datasets.update, with which it could change the dataset's access."
  type        = bool
  default     = false
}

variable "policy_tags" {
  description = "The policy tags on the tables' columns, or their parents, as projects/P/locations/L/taxonomies/ID/policyTags/ID. Maintenance may read what they guard."
  type        = list(string)
  default     = []

  validation {
    condition     = alltrue([for tag in var.policy_tags : can(regex("^projects/[^/]+/locations/[^/]+/taxonomies/[^/]+/policyTags/[^/]+$", tag))])
    error_message = "policy_tags accepts values like projects/PROJECT/locations/LOCATION/taxonomies/ID/policyTags/ID."
  }
}

variable "snapshots" {
  description = "Have maintenance snapshot the tables into a second dataset, which is made."
  type = object({
    every_hours = optional(number, 24)
    keep_days   = optional(number, 14)
  })
  default = null

  validation {
    condition     = try(var.snapshots.every_hours >= 1 && var.snapshots.keep_days * 24 >= 2 * var.snapshots.every_hours, true)
    error_message = "snapshots need every_hours of 1 or more, and keep_days of at least two such intervals."
  }
}

variable "exports" {
  description = "Have maintenance export the tables to a bucket, which is made. To outlast the dataset's region, give it another location."
  type = object({
    location    = string
    every_hours = optional(number, 24)
    keep_days   = optional(number, 14)
  })
  default = null

  validation {
    condition     = try(var.exports.every_hours >= 1 && var.exports.keep_days * 24 >= 2 * var.exports.every_hours, true)
    error_message = "exports need every_hours of 1 or more, and keep_days of at least two such intervals."
  }
}

# Alerts

variable "alert_emails" {
  description = "The addresses that are told of alerts."
  type        = set(string)
  default     = []
}

variable "pagerduty_service_key" {
  description = "The key of a PagerDuty service that is told of alerts. It is kept in Terraform's state."
  type        = string
  default     = null
  sensitive   = true
}

variable "notification_channels" {
  description = "Existing channels that are told of alerts, as projects/PROJECT/notificationChannels/ID."
  type        = list(string)
  default     = []
}

variable "runbook_url" {
  description = "Where your copy of docs/runbook.md can be read. Each alert carries its entry; with this it also links to it."
  type        = string
  default     = null
}

variable "lag_minutes" {
  description = "The lag of a subscription or Kafka partition that raises an alert."
  type        = number
  default     = 5
}

variable "stale_minutes" {
  description = "How long a change may stay unmerged beyond its table's interval before it raises an alert."
  type        = number
  default     = 30
}

variable "stale_minutes_by_table" {
  description = "For single tables, by their names in the dataset: the age of an unmerged change that raises an alert, whatever the interval."
  type        = map(number)
  default     = {}
}
