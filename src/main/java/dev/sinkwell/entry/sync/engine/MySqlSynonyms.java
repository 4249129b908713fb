package dev.sinkwell.entry.sync.engine;

import io.debezium.spi.converter.CustomConverter;
import io.debezium.spi.converter.RelationalColumn;
import java.util.Properties;
import java.util.function.Function;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.jspecify.annotations.Nullable;

/** Reads BOOLEAN and REAL as the TINYINT and DOUBLE that MySQL makes of them. Debezium goes by the statement's word, and loses values. */
public final class MySqlSynonyms implements CustomConverter<SchemaBuilder, RelationalColumn> {
    @Override
    public void configure(Properties properties) {}

    @Override
    public void converterFor(RelationalColumn column, ConverterRegistration<SchemaBuilder> registration) {
        if (column.typeName().matches("(?i)BOOL(EAN)?")) {
            registration.register(SchemaBuilder.int16().optional(), value -> convert(value, Number::shortValue));
        } else if (column.typeName().matches("(?i)REAL.*")) {
            registration.register(SchemaBuilder.float64().optional(), value -> convert(value, Number::doubleValue));
        }
    }

    /** Only a column's default comes as anything else, and sync sends none. */
    private static @Nullable Object convert(@Nullable Object value, Function<Number, Object> conversion) {
        return value instanceof Number number ? conversion.apply(number) : null;
    }
}
