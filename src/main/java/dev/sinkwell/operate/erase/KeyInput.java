package dev.sinkwell.operate.erase;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.sinkwell.change.Change;
import dev.sinkwell.config.TransformSettings.Treatment;
import dev.sinkwell.config.read.SettingsException;
import dev.sinkwell.limit.BadRecordException;
import dev.sinkwell.maintain.plan.Plan;
import dev.sinkwell.message.json.RowReader;
import dev.sinkwell.table.VisibleColumn;
import dev.sinkwell.transform.LookupFile;
import dev.sinkwell.transform.Transforms;
import dev.sinkwell.value.Json;
import dev.sinkwell.value.Kind;
import dev.sinkwell.value.Row;
import java.io.IOException;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The keys that a user gives: JSON objects, or a file of them or of CSV. */
public record KeyInput(List<String> objects, @Nullable String file, List<String> by) {
    /** Dates as spreadsheets save them, where day and month cannot be mistaken. */
    private static final DateTimeFormatter SAVED_DATES = new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .appendPattern("[uuuu/M/d][d.M.uuuu][d MMM uuuu][d-MMM-uuuu]")
            .toFormatter(Locale.ENGLISH)
            .withResolverStyle(ResolverStyle.STRICT);

    /** Each value is hashed if its column is. The keys follow once more in clear, if they were stored so before. */
    List<Keys> read(TableFamily family, Transforms transforms) {
        Plan plan = family.served();
        List<Row> rows = new ArrayList<>(objects.stream().map(KeyInput::parse).toList());
        List<VisibleColumn> columns =
                columns(plan, rows.isEmpty() || !by.isEmpty() ? by : rows.get(0).names());
        List<String> names =
                columns.stream().map(column -> column.column().name()).toList();
        for (Row row : rows) {
            if (!columns(plan, row.names()).equals(columns)) {
                throw new SettingsException("each --key needs the same columns: " + names);
            }
        }
        if (file != null) {
            rows.addAll(new LookupFile(file, family.plans().settings(), "file of keys", "--keys").rows(names));
        }
        Keys stored = keys(rows, columns, plan, transforms);
        boolean wasClear = columns.stream()
                .anyMatch(column -> treatment(column, plan) == Treatment.HASHED && family.hasUnhashed(plan, column));
        return wasClear ? List.of(stored, keys(rows, columns, plan, null)) : List.of(stored);
    }

    /** Without {@code transforms}, nothing is hashed. */
    private Keys keys(List<Row> rows, List<VisibleColumn> columns, Plan plan, @Nullable Transforms transforms) {
        List<String> names =
                columns.stream().map(column -> column.column().name()).toList();
        Set<List<@Nullable Object>> keys = new LinkedHashSet<>();
        for (Row row : rows) {
            List<@Nullable Object> values = new ArrayList<>();
            columns.forEach(column -> values.add(value(row, column, plan, transforms)));
            if (values.stream().allMatch(Objects::isNull)) {
                throw new SettingsException("key number " + (keys.size() + 1) + " has no value for " + names
                        + "; give it one, or leave it out");
            }
            keys.add(values);
        }
        if (keys.isEmpty()) {
            throw new SettingsException(file + " holds no keys; list them under its header");
        }
        return new Keys(columns.stream().map(column -> column.source().source()).toList(), List.copyOf(keys), true);
    }

    /** A table with a key is erased by that, since a row's other columns change and its deletes lack them. */
    private static List<VisibleColumn> columns(Plan plan, List<String> given) {
        boolean isKeyed = Keys.areNeededFor(plan);
        List<VisibleColumn> offered = (isKeyed
                        ? plan.keyColumns()
                        : plan.mapping().visible())
                .stream()
                        .filter(column -> plan.mapping()
                                        .visible(List.of(column.source().source()))
                                        .indexOf(column)
                                == 0)
                        .filter(column -> !column.source().source().equals(Change.ROW_NUMBER))
                        .toList();
        List<String> names =
                offered.stream().map(column -> column.column().name()).toList();
        List<VisibleColumn> named = offered.stream()
                .filter(column -> given.stream().anyMatch(name -> isCalled(column, name, plan)))
                .toList();
        String table = plan.names().base();
        if (isKeyed && !given.isEmpty() && (!named.equals(offered) || given.size() != named.size())) {
            throw new SettingsException(table + " is erased by its primary key " + names + ", not by " + given
                    + "; look the keys up with sinkwell query");
        }
        if (!isKeyed && (given.isEmpty() || given.size() != named.size())) {
            throw new SettingsException(
                    table + " has no primary key, so --key or --by must name columns among " + names);
        }
        return isKeyed ? offered : named;
    }

    private static String sourceName(VisibleColumn column, Plan plan) {
        return plan.settings().transforms().sourceName(column.source().source());
    }

    private static Treatment treatment(VisibleColumn column, Plan plan) {
        return plan.settings().transforms().treatment(sourceName(column, plan));
    }

    private static boolean isCalled(VisibleColumn column, String name, Plan plan) {
        return Stream.of(column.column().name(), column.source().source(), sourceName(column, plan))
                .anyMatch(name.strip()::equalsIgnoreCase);
    }

    private static @Nullable Object value(Row row, VisibleColumn column, Plan plan, @Nullable Transforms transforms) {
        int index = row.indexOf(column.column().name()) >= 0
                ? row.indexOf(column.column().name())
                : row.indexOf(row.names().stream()
                        .filter(name -> isCalled(column, name, plan))
                        .findFirst()
                        .orElse(""));
        Object value = index < 0 ? null : row.field(index).asWritten(row.value(index));
        if (value == null) {
            return null;
        }
        if (value instanceof String text && column.column().type().kind() == Kind.DATE) {
            value = dateOrText(text);
        }
        if (treatment(column, plan).erases()) {
            throw new SettingsException(
                    column.column().name() + " is masked or excluded, so it tells no rows apart; name another column");
        }
        // A hashed key may be given as the source has it, or as the table shows it.
        Object stored = transforms == null || (value instanceof String text && text.matches(Transforms.HASH_PATTERN))
                ? value
                : requireNonNull(transforms.storedDefault(plan.settings(), sourceName(column, plan), value));
        if (plan.mapping().visible(List.of(column.source().source())).stream()
                .noneMatch(part -> Keys.as(part, stored) != null)) {
            throw new SettingsException(
                    Json.write(value) + " is no " + column.column().type() + ", as "
                            + column.column().name() + " is; spell it as sinkwell query shows it");
        }
        return stored;
    }

    private static Object dateOrText(String text) {
        try {
            return LocalDate.parse(text, SAVED_DATES);
        } catch (DateTimeParseException other) {
            return text;
        }
    }

    private static Row parse(String json) {
        try (JsonParser parser = Json.FACTORY.createParser(json)) {
            Row row = parser.nextToken() == JsonToken.START_OBJECT ? RowReader.SCHEMALESS.read(parser) : null;
            if (row != null && row.size() > 0 && parser.nextToken() == null) {
                return row;
            }
        } catch (IOException | BadRecordException explainedBelow) {
            // The parser's words would add nothing.
        }
        throw new SettingsException(
                "--key accepts one JSON object, such as '{\"id\":41}' with the quotes, not " + json);
    }
}
