package dev.sinkwell.operate.source;

import dev.sinkwell.value.ApproximateValue;
import dev.sinkwell.value.Json;
import dev.sinkwell.value.Kind;
import dev.sinkwell.value.NoValue;
import dev.sinkwell.value.Times;
import dev.sinkwell.value.read.ElapsedTimes;
import dev.sinkwell.value.read.Infinities;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** What a source column's values are, which decides how they are read and with which columns they can be compared. */
enum SourceType {
    INTEGER(Kind.INT64),
    BOOLEAN(Kind.BOOL),
    DECIMAL(Kind.BIGNUMERIC),
    DOUBLE(Kind.FLOAT64),
    /** Four bytes, which reach the warehouse either by their shortest digits or by their exact value. */
    REAL(Kind.FLOAT64),
    /** MySQL's FLOAT, of which a query, and so a snapshot, gives six digits. */
    SIX_DIGITS(Kind.FLOAT64),
    TEXT(Kind.STRING),
    BYTES(Kind.BYTES),
    DATE(Kind.DATE),
    TIME(Kind.TIME),
    DATETIME(Kind.DATETIME),
    TIMESTAMP(Kind.TIMESTAMP),
    JSON(Kind.JSON),
    /** A type that connectors format differently from the database. */
    OTHER(Kind.STRING);

    final Kind kind;

    SourceType(Kind kind) {
        this.kind = kind;
    }

    /** By the name of a type, or of an array's items, in lower case. */
    static SourceType of(String type, int jdbcType, int precision, boolean mySql) {
        return switch (type.replaceFirst("( unsigned|\\(.*)$", "")) {
            case "bool", "boolean" -> BOOLEAN;
            case "bit" -> precision == 1 ? BOOLEAN : OTHER;
            case "int2", "int4", "int8", "smallserial", "serial", "bigserial", "oid" -> INTEGER;
            case "tinyint", "smallint", "mediumint", "int", "integer", "bigint", "year" -> INTEGER;
            case "numeric", "decimal" -> DECIMAL;
            case "float8", "double" -> DOUBLE;
            case "float4", "float" -> mySql ? SIX_DIGITS : REAL;
            case "text", "varchar", "bpchar", "citext", "uuid", "xml", "ltree", "inet", "cidr", "macaddr" -> TEXT;
            case "tinytext", "mediumtext", "longtext" -> TEXT;
            case "bytea", "binary", "varbinary", "tinyblob", "blob", "mediumblob", "longblob" -> BYTES;
            case "date" -> DATE;
            case "time" -> TIME;
            case "datetime" -> DATETIME;
            case "timestamp" -> mySql ? TIMESTAMP : DATETIME;
            case "timestamptz", "timestamp with time zone" -> TIMESTAMP;
            case "json", "jsonb" -> JSON;
            default -> jdbcType == Types.VARCHAR || jdbcType == Types.CHAR ? TEXT : OTHER;
        };
    }

    boolean isTime() {
        return kind.isDated() || this == TIME;
    }

    /** Whether a column of that kind shows these values in a way that can be read back. */
    boolean showsIn(Kind stored) {
        boolean number = stored == Kind.INT64 || stored == Kind.FLOAT64 || stored.isDecimal();
        return switch (this) {
            case OTHER -> false;
            case INTEGER, BOOLEAN, DECIMAL, DOUBLE, REAL, SIX_DIGITS ->
                number || stored == Kind.BOOL || stored == Kind.STRING;
            case DATE, DATETIME, TIMESTAMP -> stored.isDated() || stored == Kind.STRING;
            case TEXT -> stored != Kind.STRUCT && stored != Kind.UNKNOWN;
            case BYTES, TIME, JSON -> stored == kind || stored == Kind.STRING;
        };
    }

    /** The value as a decoded event would have it. */
    @Nullable
    Object read(ResultSet row, int index) throws SQLException {
        if (this == BYTES) {
            return row.getBytes(index);
        }
        if (this == BOOLEAN) {
            boolean value = row.getBoolean(index);
            return row.wasNull() ? null : value;
        }
        String text = row.getString(index);
        if (text == null) {
            return null;
        }
        Object value = parse(text);
        return value == null ? new NoValue.Unfit(Json.write(text), "not a " + kind) : value;
    }

    /** Null where the text is no value of this type, and nothing is stored in its place. */
    @Nullable
    Object parse(String text) {
        Object value = exactly(text);
        if (value != null) {
            return value;
        }
        ApproximateValue stored = this == TIME ? ElapsedTimes.of(text) : Infinities.of(kind, text);
        return stored == null ? null : stored.value();
    }

    private @Nullable Object exactly(String text) {
        try {
            return switch (this) {
                case INTEGER -> {
                    BigInteger whole = new BigInteger(text);
                    yield whole.bitLength() < Long.SIZE ? (Object) whole.longValue() : new BigDecimal(whole);
                }
                case DECIMAL -> new BigDecimal(text);
                case DOUBLE, REAL -> Double.valueOf(text);
                case SIX_DIGITS -> Double.valueOf(Float.valueOf(text).toString());
                case TIME -> LocalTime.parse(text).truncatedTo(ChronoUnit.MICROS);
                case DATE, DATETIME, TIMESTAMP -> {
                    Instant instant = Times.parseInstant(text);
                    yield instant == null ? null : Times.as(kind, instant);
                }
                case JSON -> new Json.Text(text);
                case BOOLEAN, TEXT, BYTES, OTHER -> text;
            };
        } catch (NumberFormatException | DateTimeException none) {
            return null;
        }
    }
}
