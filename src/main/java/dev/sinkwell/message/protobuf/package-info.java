/**
 * Protobuf. Square's Wire parses a schema's text, and Google's library links it and decodes the messages. Neither is loaded
 * for this until Protobuf arrives.
 */
package dev.sinkwell.message.protobuf;
