/**
 * A source database as sync sees it: whether its changes can be read, which tables it has, and the slot or binlog that
 * they are read from. Debezium is not needed here, so doctor can ask too.
 */
package dev.sinkwell.operate.capture;
