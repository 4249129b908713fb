/** Removes stored values for good: all that some keys have had, or those of columns that the settings now hide. */
package dev.sinkwell.operate.erase;
