/** What a sync remembers between its runs, and where. docs/contributing/stored-formats.md has the format. */
package dev.sinkwell.entry.sync.state;
