package dev.sinkwell.entry.cli.common;

import dev.sinkwell.message.model.Message;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The files that a command reads, and how to read them. */
public final class InputOptions {
    @Parameters(
            paramLabel = "FILE",
            description = "Files or folders of JSON or Avro, gzipped or not; - or none for standard input.")
    public List<String> files = new ArrayList<>();

    @Option(
            names = "--table",
            paramLabel = "NAME",
            description = "The table for records that name none (default: the file's name).")
    @Nullable
    public String table;

    @Option(
            names = "--key",
            paramLabel = "COLUMN",
            split = ",",
            description = "The key's columns. They are remembered.")
    public List<String> key = new ArrayList<>();

    @Option(names = "--format", paramLabel = "NAME", description = "The records' format (default: each is recognised).")
    @Nullable
    public String format;

    @Option(
            names = "--schema-registry",
            paramLabel = "URL",
            description = "Where the schemas of Confluent's wire format are.")
    @Nullable
    String schemaRegistry;

    /** The top-level settings that the options stand for. */
    public Map<String, String> settings() {
        return settings(format, schemaRegistry);
    }

    public static Map<String, String> settings(@Nullable String format, @Nullable String schemaRegistry) {
        Map<String, String> settings = new HashMap<>();
        if (format != null) {
            settings.put("format", format);
        }
        if (schemaRegistry != null) {
            settings.put("schema-registry.url", schemaRegistry);
        }
        return settings;
    }

    public Map<String, String> attributes() {
        return table == null ? Map.of() : Map.of(Message.TABLE_ATTRIBUTE, table);
    }
}
