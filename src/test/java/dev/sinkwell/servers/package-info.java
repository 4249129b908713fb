/** Real database servers on loopback. */
package dev.sinkwell.servers;
