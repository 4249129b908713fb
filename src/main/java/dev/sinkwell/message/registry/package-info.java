/** Confluent's wire format, and the schema registry that says how each of its records is encoded. */
package dev.sinkwell.message.registry;
