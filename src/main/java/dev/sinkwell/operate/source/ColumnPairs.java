package dev.sinkwell.operate.source;

import dev.sinkwell.config.DeclaredType;
import dev.sinkwell.config.TransformSettings;
import dev.sinkwell.config.TransformSettings.Treatment;
import dev.sinkwell.ingest.convert.Conversions;
import dev.sinkwell.maintain.plan.Plan;
import dev.sinkwell.operate.source.Database.Attribute;
import dev.sinkwell.table.SourceColumn;
import dev.sinkwell.table.VisibleColumn;
import dev.sinkwell.value.ColumnType;
import dev.sinkwell.value.Field;
import dev.sinkwell.value.Kind;
import dev.sinkwell.value.NoValue;
import dev.sinkwell.value.Row;
import dev.sinkwell.warehouse.ResultRow;
import dev.sinkwell.warehouse.sql.Column;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Which column of the source is compared with which of the warehouse, and why the others are not. */
final class ColumnPairs {
    /** {@code name} is the column's after the transforms. A column whose type has changed is {@code stored} in several. */
    record Pair(String name, SourceColumn column, List<Column> stored, CanonicalText canonical) {
        @Nullable
        String in(ResultRow row) {
            for (Column part : stored) {
                String text = canonical.of(row.get(part.name()));
                if (text != null) {
                    return text;
                }
            }
            return null;
        }
    }

    final List<Pair> keys = new ArrayList<>();
    final List<Pair> values = new ArrayList<>();
    final List<String> leftOut = new ArrayList<>();

    private final Plan plan;

    /** By their names after the transforms, the types in which the compared columns are stored. */
    private final Map<String, DeclaredType> exact = new HashMap<>();

    /** The columns that both sides have, but whose values cannot be told from the source's. */
    final List<String> uncompared = new ArrayList<>();

    ColumnPairs(Plan plan, List<Attribute> attributes) {
        this.plan = plan;
        TransformSettings transforms = plan.settings().transforms();
        Set<SourceColumn> unpaired = new LinkedHashSet<>(
                plan.mapping().visible().stream().map(VisibleColumn::source).toList());
        for (Attribute attribute : attributes) {
            String name = transforms.storedName(attribute.name());
            String migrated = plan.mapping().lineage().nameOf(name);
            Treatment treatment = transforms.treatment(attribute.name());
            if (migrated.isEmpty() || transforms.adds(attribute.name())) {
                continue;
            }
            SourceColumn column = plan.mapping().visible(List.of(migrated)).stream()
                    .map(VisibleColumn::source)
                    .findFirst()
                    .orElse(null);
            unpaired.remove(column);
            if (treatment == Treatment.EXCLUDED) {
                continue;
            }
            if (column == null) {
                leaveOut(name, "no change has brought it to the warehouse");
            } else {
                int paired = keys.size() + values.size();
                pair(name, attribute, treatment, column);
                if (keys.size() + values.size() == paired) {
                    uncompared.add(name);
                }
            }
        }
        unpaired.forEach(column -> leaveOut(
                column.name(),
                transforms.adds(transforms.sourceName(column.source()))
                        ? "it is computed or looked up"
                        : "the source does not have it"));
    }

    boolean hasWholeKey() {
        return keys.size() == plan.identity().columns().size();
    }

    /** The source's row in the table's types. What cannot be compared cannot be written either, and stays as it is. */
    Row asStored(Row source) {
        TransformSettings transforms = plan.settings().transforms();
        Row row = new Row(source.size());
        for (int i = 0; i < source.size(); i++) {
            Field field = source.field(i);
            if (exact.containsKey(field.name())) {
                row.add(new Field(field.name(), field.type(), true), source.value(i));
            } else if (uncompared.contains(field.name())) {
                row.add(
                        new Field(field.name(), ColumnType.UNKNOWN, true),
                        source.value(i) == null ? null : NoValue.UNCHANGED);
            } else if (transforms.adds(transforms.sourceName(field.name()))
                    || values.stream().anyMatch(pair -> pair.name().equals(field.name()))) {
                row.add(field, source.value(i));
            }
        }
        Conversions.declare(row, exact);
        return row;
    }

    /** From the key's texts, by the names of its columns in the warehouse. */
    Row keyAsStored(Map<String, Object> texts) {
        Row row = new Row(keys.size());
        keys.forEach(pair -> row.add(
                new Field(pair.name(), ColumnType.STRING, true),
                texts.get(pair.column().name())));
        Conversions.declare(row, exact);
        return row;
    }

    private void pair(String name, Attribute attribute, Treatment treatment, SourceColumn column) {
        List<Column> stored = plan.mapping().visible(List.of(column.source())).stream()
                .map(VisibleColumn::column)
                .toList();
        List<ColumnType> types = stored.stream().map(Column::type).toList();
        if (treatment == Treatment.HASHED && !hashesAlike(attribute)) {
            leaveOut(name, "the hash of " + attribute.type() + " depends on how the connector formats it");
        } else if (treatment != Treatment.KEPT) {
            add(new Pair(name, column, stored, new CanonicalText(SourceType.TEXT, false, ColumnType.STRING)));
        } else if (attribute.sourceType() == SourceType.OTHER) {
            leaveOut(name, "values of type " + attribute.type() + " are not compared");
        } else if (column.slots().isEmpty() || types.stream().anyMatch(type -> shows(attribute, type))) {
            add(new Pair(name, column, stored, CanonicalText.of(attribute.sourceType(), attribute.repeated(), types)));
        } else {
            leaveOut(
                    name,
                    "its " + attribute.type() + " is stored as " + types.get(types.size() - 1)
                            + "; declare its type under types");
        }
    }

    private static boolean hashesAlike(Attribute attribute) {
        return !attribute.repeated()
                && Set.of(SourceType.TEXT, SourceType.INTEGER, SourceType.DECIMAL)
                        .contains(attribute.sourceType());
    }

    private static boolean shows(Attribute attribute, ColumnType type) {
        return (attribute.repeated()
                        && type.equals(ColumnType.JSON)
                        && !attribute.sourceType().isTime())
                || (attribute.repeated() == type.repeated()
                        && attribute.sourceType().showsIn(type.kind()));
    }

    private void add(Pair pair) {
        if (!pair.stored().isEmpty() && pair.canonical().type().kind() != Kind.UNKNOWN) {
            exact.put(pair.name(), DeclaredType.of(pair.canonical().type()));
        }
        (plan.isKey(pair.column()) ? keys : values).add(pair);
    }

    private void leaveOut(String column, String reason) {
        leftOut.add("column " + column + ", since " + reason);
    }
}
