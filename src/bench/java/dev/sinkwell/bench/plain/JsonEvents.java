package dev.sinkwell.bench.plain;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import java.io.IOException;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** Reads Debezium's JSON through Jackson's tree. A table's schema is looked into once, and trusted from then on. */
public final class JsonEvents implements EventReader {
    private final ObjectReader reader = new ObjectMapper().readerFor(JsonNode.class);
    private final Map<String, Map<String, Function<JsonNode, Object>>> conversions = new ConcurrentHashMap<>();
    private final Map<String, Long> revisions;

    /** {@code revisions} has the {@code _cdc_revision} of each log. */
    public JsonEvents(Map<String, Long> revisions) {
        this.revisions = revisions;
    }

    @Override
    public void read(byte[] data, Published message, Function<String, BiConsumer<String, Object>> newRow)
            throws IOException {
        CdcColumns cdc = new CdcColumns(message);
        try (MappingIterator<JsonNode> events = reader.readValues(data)) {
            while (events.hasNextValue()) {
                JsonNode event = events.nextValue();
                JsonNode envelope = event.has("payload") ? event.get("payload") : event;
                JsonNode source = envelope.get("source");
                String op = envelope.get("op").textValue();
                String log = source.get("schema").textValue() + "_"
                        + source.get("table").textValue() + "__changes";
                BiConsumer<String, Object> row = newRow.apply(log);
                copy(
                        envelope.get(op.equals("d") ? "before" : "after"),
                        conversions.computeIfAbsent(log, unused -> conversions(event)),
                        row);
                cdc.fillNext(
                        row,
                        revisions.get(log),
                        op,
                        source.get("sequence").textValue(),
                        source.get("lsn").longValue(),
                        source.get("ts_us").longValue());
                CdcColumns.fillEvidence(
                        row,
                        envelope.get("ts_us").longValue(),
                        source.get("txId").longValue(),
                        envelope.get("transaction").get("total_order").longValue());
            }
        }
    }

    private static void copy(
            JsonNode image, Map<String, Function<JsonNode, Object>> conversions, BiConsumer<String, Object> row) {
        for (Map.Entry<String, JsonNode> column : image.properties()) {
            if (!column.getValue().isNull()) {
                row.accept(
                        column.getKey(),
                        conversions
                                .getOrDefault(column.getKey(), JsonEvents::plain)
                                .apply(column.getValue()));
            }
        }
    }

    private static Map<String, Function<JsonNode, Object>> conversions(JsonNode event) {
        Map<String, Function<JsonNode, Object>> conversions = new HashMap<>();
        for (JsonNode column : event.at("/schema/fields/0/fields")) {
            String name = column.get("field").textValue();
            String type = column.path("name").asText();
            if (type.equals(DebeziumValues.DECIMAL)) {
                int scale = column.at("/parameters/scale").asInt();
                conversions.put(
                        name,
                        value -> DebeziumValues.decimal(Base64.getDecoder().decode(value.textValue()), scale));
            } else if (type.equals(DebeziumValues.MICRO_TIMESTAMP)) {
                conversions.put(name, value -> DebeziumValues.datetime(value.longValue()));
            }
        }
        return conversions;
    }

    private static Object plain(JsonNode value) {
        if (value.isNumber()) {
            return value.numberValue();
        }
        return value.isBoolean() ? value.booleanValue() : value.textValue();
    }
}
