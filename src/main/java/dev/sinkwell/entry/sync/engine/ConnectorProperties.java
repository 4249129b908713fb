package dev.sinkwell.entry.sync.engine;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Maps;
import dev.sinkwell.config.Settings;
import dev.sinkwell.config.read.SettingsException;
import dev.sinkwell.operate.capture.CatalogTable;
import dev.sinkwell.operate.capture.PostgreSqlDatabase;
import dev.sinkwell.operate.capture.Session;
import dev.sinkwell.operate.capture.SourceDatabase;
import dev.sinkwell.operate.source.Address;
import dev.sinkwell.value.Json;
import io.debezium.relational.history.MemorySchemaHistory;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The engine's properties for one source. The user's may replace those that no table's rightness depends on. */
public final class ConnectorProperties {
    private static final Pattern RESERVED = Pattern.compile(
            "(name|connector\\.class|topic\\.prefix|tombstones\\.on\\.delete|skipped\\.operations|converters|post\\.processors"
                    + "|(transforms|predicates|offset\\.storage|notification|signal|publication|column|table|message|lsn\\.flush)(\\..*)?"
                    + "|flush\\.lsn\\.source|slot\\.(name|drop.*|stream.*)|plugin\\.name|replica\\.identity.*|unavailable\\..*"
                    + "|(schema|database)\\.(include|exclude)\\.list|schema\\.history\\.internal|gtid\\..*|include\\.schema\\.changes"
                    + "|snapshot\\.(mode|select|include|max\\.threads).*|heartbeat\\..*|errors\\.max\\.retries|field\\.name\\..*"
                    + "|(time\\.precision|binary\\.handling|.*\\.(failure|schema)\\.handling)\\.mode"
                    + "|database\\.(hostname|port|dbname|user|password|initial\\.statements))");

    private final Address address;
    private final SourceDatabase database;
    private final String reader;
    private final Map<String, String> given;

    public ConnectorProperties(Address address, SourceDatabase database, String reader, Settings settings) {
        this.address = address;
        this.database = database;
        this.reader = reader;
        given = settings.sync().properties();
        for (String name : given.keySet()) {
            if (RESERVED.matcher(name).matches()) {
                throw new SettingsException("sinkwell.sync.properties has " + name
                        + ", which sync sets itself to keep the tables right; take it out. --source and Sinkwell's own settings"
                        + " say what is read");
            }
        }
    }

    /** {@code overlaps} is whether the first changes may be older than a snapshot. */
    public Map<String, String> forStream(Map<String, Object> position, boolean overlaps) {
        Map<String, String> properties = common();
        properties.put("snapshot.mode", "no_data");
        properties.put("heartbeat.interval.ms", "100");
        if (address.isPostgreSql()) {
            // Without lsn_proc the connector leaves it to the server where to go on, which is at the next commit.
            Object lsn = requireNonNull(position.get(PostgreSqlDatabase.LSN));
            properties.put(StoredOffset.PROPERTY, Json.write(Map.of("lsn", lsn, PostgreSqlDatabase.LSN, lsn)));
            if (overlaps) {
                properties.put("post.processors", "moved");
                properties.put("moved.type", MovedValues.class.getName());
                properties.put("moved.reselect.null.values", "false");
            }
        } else {
            properties.put("schema.history.internal", StoredSchemaHistory.class.getName());
            properties.put(StoredSchemaHistory.READER, reader);
            if (!position.isEmpty()) {
                properties.put(StoredOffset.PROPERTY, Json.write(position));
            }
        }
        properties.putAll(given);
        return properties;
    }

    public Map<String, String> forSnapshot(List<CatalogTable> tables) {
        Map<String, String> properties = common();
        properties.put("snapshot.mode", "initial_only");
        properties.put("notification.enabled.channels", "sink");
        properties.put("notification.sink.topic.name", "notifications");
        properties.put("table.include.list", patterns(tables.stream().map(CatalogTable::qualified)));
        List<String> leftOut = tables.stream()
                .flatMap(table -> table.columns().stream()
                        .filter(column -> !table.isRead(column))
                        .map(column -> table.qualified() + "." + column.name()))
                .toList();
        if (!leftOut.isEmpty()) {
            properties.put("column.exclude.list", patterns(leftOut.stream()));
        }
        if (address.isPostgreSql()) {
            properties.put("snapshot.fetch.size", "1024");
        } else {
            properties.put("schema.history.internal", MemorySchemaHistory.class.getName());
            properties.put("schema.history.internal.store.only.captured.tables.ddl", "true");
            properties.put("include.schema.changes", "false");
            selectWholeFloats(tables, properties);
        }
        properties.putAll(given);
        return properties;
    }

    /** MySQL prints a FLOAT with six digits, and a DOUBLE with all. */
    private void selectWholeFloats(List<CatalogTable> tables, Map<String, String> properties) {
        Predicate<CatalogTable.Column> isFloat = column -> column.type().startsWith("float");
        for (CatalogTable table : tables) {
            if (table.columns().stream().anyMatch(isFloat) && table.qualified().matches("[^.,]+\\.[^.,]+")) {
                List<Map<String, String>> columns = table.columns().stream()
                        .filter(table::isRead)
                        .map(column -> Map.of(
                                "name",
                                database.quoted(column.name()),
                                "value",
                                database.quoted(column.name()) + (isFloat.test(column) ? " + 0e0" : "")))
                        .toList();
                String name = database.quoted(table);
                properties.merge("snapshot.select.statement.overrides", name, (others, one) -> others + "," + one);
                properties.put(
                        "snapshot.select.statement.overrides." + name,
                        Session.sql("snapshot-rows", Map.of("columns", columns, "table", name)));
            }
        }
    }

    private Map<String, String> common() {
        Map<String, String> properties = read("engine");
        properties.putAll(read(address.isPostgreSql() ? "postgresql" : "mysql"));
        properties.put("offset.storage", StoredOffset.class.getName());
        properties.put("database.hostname", address.server().getHost());
        properties.put("database.port", Integer.toString(address.server().getPort()));
        Map<String, String> options = address.options();
        if (address.isPostgreSql()) {
            if (options.getOrDefault("ssl", "false").matches("(?i)|true")) {
                options.putIfAbsent("sslmode", "verify-full");
            }
            options.forEach((name, value) -> properties.put("database." + name, value));
            properties.put("database.user", database.user());
            properties.put("database.dbname", database.database());
            properties.put("slot.name", reader);
            properties.put("publication.name", reader);
            properties.merge("database.initial.statements", ";SET application_name = " + reader, String::concat);
        } else {
            properties.put("database.user", options.getOrDefault("user", System.getProperty("user.name")));
            properties.put("database.password", options.getOrDefault("password", ""));
            properties.put("database.ssl.mode", sslMode(options));
            properties.put("database.initial.statements", "DO GET_LOCK(CONCAT('" + reader + "_', CONNECTION_ID()), 0)");
            // The server ends another reader's connection that has the same id.
            properties.put("database.server.id", Long.toString((1L << 30) + (reader.hashCode() >>> 2)));
            properties.put("converters", "synonyms");
            properties.put("synonyms.type", MySqlSynonyms.class.getName());
            if (!database.database().isEmpty()) {
                properties.put("database.include.list", patterns(Stream.of(database.database())));
            }
        }
        return properties;
    }

    /** At least what the URL asks of MariaDB's driver, which takes both drivers' words in any case. */
    private static String sslMode(Map<String, String> options) {
        Map<String, String> anyCase = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        anyCase.putAll(options);
        String mode = anyCase.getOrDefault("sslMode", anyCase.getOrDefault("useSsl", "false"));
        return switch (mode.toLowerCase(Locale.ROOT).replace('-', '_')) {
            case "false", "0", "disable", "disabled" -> "preferred";
            case "trust", "required" -> "required";
            case "verify_ca" -> "verify_ca";
            default -> "verify_identity";
        };
    }

    /** Debezium's lists hold regular expressions, which ignore case unless they say otherwise, and are split at commas. */
    private static String patterns(Stream<String> names) {
        return names.map(name -> name.codePoints()
                        .mapToObj(point -> "\\x{" + Integer.toHexString(point) + "}")
                        .collect(joining("", "(?-i)", "")))
                .collect(joining(","));
    }

    private static Map<String, String> read(String name) {
        Properties properties = new Properties();
        try (InputStream file = ConnectorProperties.class.getResourceAsStream("/sync/" + name + ".properties")) {
            properties.load(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new HashMap<>(Maps.fromProperties(properties));
    }
}
