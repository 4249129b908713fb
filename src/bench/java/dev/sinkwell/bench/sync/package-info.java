/** {@code sync} on a real PostgreSQL, beside the engine that it is built on. */
package dev.sinkwell.bench.sync;
