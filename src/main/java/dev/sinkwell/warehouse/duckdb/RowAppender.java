package dev.sinkwell.warehouse.duckdb;

import static java.util.Objects.requireNonNull;

import dev.sinkwell.value.ColumnType;
import dev.sinkwell.value.Decimals;
import dev.sinkwell.value.Times;
import dev.sinkwell.warehouse.sql.Column;
import dev.sinkwell.warehouse.sql.TableDefinition;
import dev.sinkwell.warehouse.sql.TableId;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/** Writes rows through DuckDB's appender, which wants every column of the table, in the table's order. */
final class RowAppender {
    private static final int NUMERIC_SCALE = 9;

    private RowAppender() {}

    static void append(
            DuckDBConnection connection,
            TableDefinition table,
            List<Column> columns,
            List<@Nullable Object[]> rows,
            Instant stamp)
            throws SQLException {
        Map<Column, Integer> given = new HashMap<>();
        for (int place = 0; place < columns.size(); place++) {
            given.putIfAbsent(columns.get(place), place);
        }
        int[] places = table.columns().stream()
                .mapToInt(column -> given.getOrDefault(column, -1))
                .toArray();
        TableId id = TableId.of(table.name());
        try (DuckDBAppender appender =
                connection.createAppender(id.datasetOr(DuckDBConnection.DEFAULT_SCHEMA), id.name())) {
            for (Object[] row : rows) {
                row[0] = stamp;
                appender.beginRow();
                for (int place : places) {
                    Object value = place < 0 || place >= row.length ? null : row[place];
                    write(
                            appender,
                            place < 0 ? ColumnType.UNKNOWN : columns.get(place).type(),
                            value);
                }
                appender.endRow();
            }
            appender.flush();
        }
    }

    private static DuckDBAppender write(DuckDBAppender appender, ColumnType type, @Nullable Object value)
            throws SQLException {
        if (value == null) {
            return appender.appendNull();
        }
        if (type.repeated()) {
            return appender.append((List<?>) forDriver(type, value));
        }
        return switch (type.kind()) {
            case BOOL -> appender.append((boolean) value);
            case INT64 -> appender.append((long) value);
            case FLOAT64 -> appender.append((double) value);
            case NUMERIC -> appender.append((BigDecimal) forDriver(type, value));
            case STRING, BIGNUMERIC, JSON, UNKNOWN -> appender.append((String) forDriver(type, value));
            case STRUCT -> {
                appender.beginStruct();
                for (ColumnType.Member member : type.members()) {
                    write(appender, member.type(), ((Map<?, ?>) value).get(member.name()));
                }
                yield appender.endStruct();
            }
            case BYTES -> appender.append((byte[]) value);
            case DATE -> appender.append((LocalDate) value);
            case TIME -> appender.append((LocalTime) value);
            case DATETIME, TIMESTAMP -> appender.appendEpochMicros(Times.micros(requireNonNull(Times.instant(value))));
        };
    }

    private static Object forDriver(ColumnType type, Object value) {
        if (type.repeated()) {
            return ((List<?>) value)
                    .stream().map(item -> forDriver(type.item(), item)).toList();
        }
        return switch (type.kind()) {
            case STRUCT -> {
                Map<String, Object> members = new LinkedHashMap<>();
                for (ColumnType.Member member : type.members()) {
                    Object held = ((Map<?, ?>) value).get(member.name());
                    members.put(member.name(), held == null ? null : forDriver(member.type(), held));
                }
                yield members;
            }
            case NUMERIC -> ((BigDecimal) value).setScale(NUMERIC_SCALE, RoundingMode.UNNECESSARY);
            case BIGNUMERIC -> Decimals.plain((BigDecimal) value);
            case JSON -> value.toString();
            case TIMESTAMP -> ((Instant) value).atOffset(ZoneOffset.UTC);
            default -> value;
        };
    }
}
