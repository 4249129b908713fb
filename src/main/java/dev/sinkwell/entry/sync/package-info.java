/**
 * Reads a database into the warehouse, in rounds: look at the catalog, stream up to a marker, follow what the catalog shows, and
 * take the snapshots that are due. The cloud builds leave it out.
 */
package dev.sinkwell.entry.sync;
