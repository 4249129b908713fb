/** Describes the tables to dbt. Changes nothing. */
package dev.sinkwell.operate.dbt;
