/** JSON with a JSON Schema. The schema is translated to Kafka Connect's, and gives types only: records are not validated. */
package dev.sinkwell.message.jsonschema;
