CREATE PUBLICATION {{name}} WITH (publish_via_partition_root = true)
