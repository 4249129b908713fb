/** What is remembered of erased keys, so that their old changes stay out. It holds hashes, and no values. */
package dev.sinkwell.table.erasure;
