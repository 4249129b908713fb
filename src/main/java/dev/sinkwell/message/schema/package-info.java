/** What the encodings with a schema have in common: Avro, Protobuf and JSON Schema. */
package dev.sinkwell.message.schema;
