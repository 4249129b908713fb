/**
 * What BigQuery would bill a statement on demand, by its documented rules. It works from the analyzed SQL and the
 * tables' sizes alone. docs/contributing/cost-model.md lists the rules, and what was chosen where they leave room.
 */
package dev.sinkwell.loopback.meter;
