/** Turns the engine's records into Debezium's JSON with sync's own positions, and sends them on in batches. */
package dev.sinkwell.entry.sync.event;
