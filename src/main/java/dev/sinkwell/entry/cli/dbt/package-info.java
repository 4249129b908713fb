/** The dbt commands. */
package dev.sinkwell.entry.cli.dbt;
