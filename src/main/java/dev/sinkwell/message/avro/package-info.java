/**
 * Avro, in container files and as single records. Each schema is compiled once to readers that go straight
 * from bytes to rows. Apache's library parses schemas and decodes values, and is not loaded until Avro arrives.
 */
package dev.sinkwell.message.avro;
