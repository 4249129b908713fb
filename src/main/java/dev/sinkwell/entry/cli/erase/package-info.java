/** The commands that remove stored values for good. */
package dev.sinkwell.entry.cli.erase;
