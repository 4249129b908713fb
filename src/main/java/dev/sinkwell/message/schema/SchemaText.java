package dev.sinkwell.message.schema;

/** A schema's definition. {@code name} is that by which another refers to it, and is empty for the record's own. */
public record SchemaText(String name, String text) {}
