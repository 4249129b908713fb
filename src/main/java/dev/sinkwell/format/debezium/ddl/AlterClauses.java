package dev.sinkwell.format.debezium.ddl;

import dev.sinkwell.table.schema.Place;
import dev.sinkwell.table.schema.SchemaChange;
import dev.sinkwell.table.schema.SchemaChange.Action;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Reads the clauses of an ALTER TABLE that change what its rows hold. */
final class AlterClauses {
    /** Reserved words, so no column has such a name without quotes. */
    private static final String NO_COLUMN =
            "(?i)INDEX|KEY|PRIMARY|UNIQUE|FOREIGN|CONSTRAINT|CHECK|FULLTEXT|SPATIAL|PARTITION";

    private final Place at;
    private final List<String> columns;
    private final List<SchemaChange> changes = new ArrayList<>();

    /** {@code columns} are the table's afterwards, where the event lists them. */
    AlterClauses(Place at, List<String> columns) {
        this.at = at;
        this.columns = columns;
    }

    List<SchemaChange> changes() {
        return changes;
    }

    void read(Tokens clause) {
        String verb = clause.take().toUpperCase(Locale.ROOT);
        if (verb.matches("DROP|TRUNCATE|EXCHANGE|DISCARD|IMPORT|CONVERT")
                && clause.peek().matches("(?i)PARTITION|TABLESPACE|TABLE")) {
            // These remove or bring rows, and send no change for them.
            add(Action.UNREAD, "", verb + " " + clause.peek().toUpperCase(Locale.ROOT), "");
            return;
        }
        if (!verb.matches("ADD|DROP|CHANGE|MODIFY|RENAME") || (!clause.skip("COLUMN") && isOfNoColumn(clause))) {
            return;
        }
        clause.skipAny("IF NOT EXISTS", "IF EXISTS");
        switch (verb) {
            case "ADD" ->
                (clause.peek().equals("(") ? clause.enclosed().clauses() : List.of(clause))
                        .stream().filter(column -> !isOfNoColumn(column)).forEach(this::added);
            case "DROP" -> add(Action.DROP, clause.name(), "", "");
            case "MODIFY" ->
                add(
                        Action.RETYPE,
                        spelt(clause.name()),
                        "",
                        ColumnDefinition.read(clause).type());
            case "CHANGE" ->
                renamed(
                        clause.name(),
                        spelt(clause.name()),
                        ColumnDefinition.read(clause).type());
            default -> {
                String old = clause.name();
                clause.expect("TO");
                renamed(old, spelt(clause.name()), "");
            }
        }
    }

    private void added(Tokens clause) {
        String name = spelt(clause.name());
        ColumnDefinition column = ColumnDefinition.read(clause);
        add(column.addition(), name, column.value(), column.type());
    }

    private void renamed(String old, String name, String type) {
        if (!old.equals(name)) {
            add(Action.RENAME, old, name, type);
        } else if (!type.isEmpty()) {
            add(Action.RETYPE, name, "", type);
        }
    }

    private void add(Action action, String column, String detail, String type) {
        changes.add(new SchemaChange(at, action, column, detail, type));
    }

    private String spelt(String name) {
        return spelt(name, columns);
    }

    /** As the rows will have it. */
    static String spelt(String name, List<String> columns) {
        return columns.stream().filter(name::equalsIgnoreCase).findFirst().orElse(name);
    }

    static boolean isOfNoColumn(Tokens clause) {
        return clause.peek().matches(NO_COLUMN)
                || clause.skip("SYSTEM", "VERSIONING")
                || clause.skip("PERIOD", "FOR")
                || clause.skip("VECTOR", "INDEX");
    }
}
