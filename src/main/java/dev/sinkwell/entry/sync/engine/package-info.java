/** Debezium's embedded engine: its properties, the parts that it loads by name, and a way to pull its records. */
package dev.sinkwell.entry.sync.engine;
