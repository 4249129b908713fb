package dev.sinkwell.format.debezium.ddl;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sinkwell.table.schema.SchemaChange.Action;
import dev.sinkwell.value.Decimals;
import dev.sinkwell.value.Kind;
import dev.sinkwell.value.Times;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalTime;
import java.time.format.DateTimeParseException;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A column as a statement defines it.
 *
 * @param kind what the connector makes of its type by default, or null
 * @param addition and {@code value}: what the rows get that are there when it is added
 */
record ColumnDefinition(@Nullable Kind kind, Action addition, String value) {
    private static final Map<Kind, String> TYPES = Map.of(
            Kind.INT64, "(TINY|SMALL|MEDIUM|BIG)?INT(EGER|[1-8])?|YEAR|SERIAL|BOOL(EAN)?",
            Kind.NUMERIC, "DEC(IMAL)?|NUMERIC|FIXED",
            Kind.FLOAT64, "FLOAT[48]?|DOUBLE|REAL",
            Kind.STRING, "N?(VAR)?CHAR(ACTER)?|NATIONAL|(TINY|MEDIUM|LONG)?TEXT|ENUM|SET",
            Kind.BYTES, "(VAR)?BINARY|(TINY|MEDIUM|LONG)?BLOB",
            Kind.DATE, "DATE",
            Kind.TIME, "TIME",
            Kind.DATETIME, "DATETIME",
            Kind.TIMESTAMP, "TIMESTAMP",
            Kind.JSON, "JSON");
    private static final Pattern TEXT = Pattern.compile("(?is)(?:_\\w+|N)?(['\"])(.*)\\1");
    private static final Pattern NUMBER =
            Pattern.compile("[+-]?(\\d{1,70}\\.?\\d{0,40}|\\.\\d{1,40})([eE][+-]?\\d\\d?)?");
    private static final Pattern BIT = Pattern.compile("(?i)b'([01])'|0b([01])");
    private static final Map<Character, String> ESCAPES =
            Map.of('0', "\0", 'b', "\b", 'n', "\n", 'r', "\r", 't', "\t", 'Z', "\032", '%', "\\%", '_', "\\_");

    /** Reads from the type on. */
    static ColumnDefinition read(Tokens tokens) {
        String type = tokens.take().toUpperCase(Locale.ROOT).replaceFirst("(?s)\\W.*", "");
        List<String> arguments = tokens.peek().equals("(")
                ? tokens.enclosed().clauses().stream().map(Tokens::peek).toList()
                : List.of();
        Kind kind = kind(type, arguments);
        boolean required = false;
        boolean unknown = type.equals("SERIAL");
        String literal = null;
        while (tokens.hasNext()) {
            if (tokens.skip("NOT", "NULL") || tokens.skip("PRIMARY", "KEY")) {
                required = true;
            } else if (tokens.skip("AUTO_INCREMENT") || tokens.skip("AS")) {
                unknown = true;
            } else if (tokens.skip("DEFAULT", "NULL")) {
                literal = null;
            } else if (tokens.skip("DEFAULT")) {
                literal = literal(tokens);
                unknown |= literal == null;
            } else if (tokens.peek().equals("(")) {
                tokens.enclosed();
            } else if (tokens.take().equalsIgnoreCase("AFTER")) {
                break;
            }
        }
        if (!unknown && literal == null && !required) {
            return new ColumnDefinition(kind, Action.ADD, "");
        }
        String given = literal != null ? literal : implicit(type, kind, arguments);
        String value = unknown || kind == null || given == null ? null : value(given, type, kind, arguments);
        return new ColumnDefinition(
                kind, value == null ? Action.ADD_UNKNOWN : Action.ADD_DEFAULT, value == null ? "" : value);
    }

    String type() {
        return kind == null ? "" : kind.name();
    }

    private static @Nullable Kind kind(String type, List<String> arguments) {
        if (type.equals("BIT")) {
            return arguments.isEmpty() || arguments.equals(List.of("1")) ? Kind.BOOL : null;
        }
        Kind kind = TYPES.keySet().stream()
                .filter(each -> type.matches(TYPES.getOrDefault(each, "")))
                .findFirst()
                .orElse(null);
        int scale = argument(arguments, 1);
        return kind == Kind.NUMERIC && (scale > 9 || argument(arguments, 0) - scale > 29) ? Kind.BIGNUMERIC : kind;
    }

    /** Null where the default is no literal. */
    private static @Nullable String literal(Tokens tokens) {
        if (tokens.peek().equals("(")) {
            Tokens inner = tokens.enclosed();
            String literal = inner.peek().equals("(") ? null : literal(inner);
            return inner.hasNext() ? null : literal;
        }
        String token = tokens.take();
        if (token.matches("(?i)[+-]|_\\w+|b")) {
            token += tokens.take();
        }
        Matcher bit = BIT.matcher(token);
        if (bit.matches()) {
            return bit.group(bit.group(1) != null ? 1 : 2);
        }
        if (token.matches("(?i)true|false")) {
            return Boolean.parseBoolean(token) ? "1" : "0";
        }
        return NUMBER.matcher(token).matches() ? token : text(token);
    }

    /** Null unless the token is a quoted text. */
    static @Nullable String text(String token) {
        Matcher quoted = TEXT.matcher(token);
        if (!quoted.matches()) {
            return null;
        }
        String quote = quoted.group(1);
        return Pattern.compile("(?s)\\\\(.)|" + quote + quote)
                .matcher(quoted.group(2))
                .replaceAll(escape -> Matcher.quoteReplacement(
                        escape.group(1) == null
                                ? quote
                                : ESCAPES.getOrDefault(escape.group(1).charAt(0), escape.group(1))));
    }

    /** What MySQL gives older rows for a NOT NULL column without a default. */
    private static @Nullable String implicit(String type, @Nullable Kind kind, List<String> arguments) {
        if (type.equals("ENUM")) {
            return arguments.isEmpty() ? null : text(arguments.get(0));
        }
        return kind == Kind.STRING || kind == Kind.BYTES ? "" : kind == Kind.TIME ? "00:00:00" : "0";
    }

    /** As a column of the kind spells it. A TIMESTAMP's text depends on the session's time zone, which no event gives. */
    private static @Nullable String value(String literal, String type, Kind kind, List<String> arguments) {
        boolean number = NUMBER.matcher(literal).matches();
        return switch (kind) {
            case INT64, NUMERIC, BIGNUMERIC ->
                number
                        ? Decimals.plain(new BigDecimal(literal).setScale(argument(arguments, 1), RoundingMode.HALF_UP))
                        : null;
            case FLOAT64 -> number ? Double.valueOf(literal).toString() : null;
            case BOOL -> number ? Boolean.toString(new BigDecimal(literal).signum() != 0) : null;
            case STRING -> type.equals("ENUM") ? member(literal, arguments) : literal;
            case JSON -> number ? null : literal;
            case BYTES -> type.equals("BINARY") ? null : Base64.getEncoder().encodeToString(literal.getBytes(UTF_8));
            case DATE, DATETIME -> {
                Instant time = literal.matches("\\d{4}-[\\d :.-]+") ? Times.parseInstant(literal) : null;
                yield time == null ? null : Times.spell(Times.as(kind, time));
            }
            case TIME -> time(literal);
            case TIMESTAMP, STRUCT, UNKNOWN -> null;
        };
    }

    private static @Nullable String member(String literal, List<String> members) {
        for (String member : members) {
            if (literal.equalsIgnoreCase(text(member))) {
                return text(member);
            }
        }
        return null;
    }

    private static @Nullable String time(String literal) {
        try {
            return Times.spell(LocalTime.parse(literal));
        } catch (DateTimeParseException beyondADay) {
            return null;
        }
    }

    private static int argument(List<String> arguments, int index) {
        return index < arguments.size() && arguments.get(index).matches("\\d{1,2}")
                ? Integer.parseInt(arguments.get(index))
                : 0;
    }
}
