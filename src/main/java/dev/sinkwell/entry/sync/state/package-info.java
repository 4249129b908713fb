/** What a sync remembers between its runs, and where. docs/storage.md has the format. */
package dev.sinkwell.entry.sync.state;
