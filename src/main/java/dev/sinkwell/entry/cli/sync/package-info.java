/** The command that reads a database. The cloud builds leave it out. */
package dev.sinkwell.entry.cli.sync;
