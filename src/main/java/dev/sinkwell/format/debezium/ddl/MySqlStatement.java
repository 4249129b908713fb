package dev.sinkwell.format.debezium.ddl;

import dev.sinkwell.change.SourceTable;
import dev.sinkwell.table.schema.Place;
import dev.sinkwell.table.schema.SchemaChange;
import dev.sinkwell.table.schema.SchemaChange.Action;
import dev.sinkwell.table.schema.TableChange;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Reads one streamed statement as the changes that it made to tables. */
public final class MySqlStatement {
    /** What gh-ost and pt-online-schema-change make and drop beside a table. */
    private static final Pattern SCRATCH = Pattern.compile("_.+_(gho|ghc|del|new|old)");

    private final SourceTable named;
    private final List<String> columns;
    private final Function<SourceTable, Place> places;
    private final List<TableChange> changes = new ArrayList<>();

    private MySqlStatement(SourceTable named, List<String> columns, Function<SourceTable, Place> places) {
        this.named = named;
        this.columns = columns;
        this.places = places;
    }

    /**
     * A statement that cannot be read gives a change that says so.
     *
     * @param named the table that the event names, or its database alone
     * @param columns that table's afterwards, where the event lists them
     */
    public static List<TableChange> read(
            String sql, SourceTable named, List<String> columns, Function<SourceTable, Place> places) {
        MySqlStatement statement = new MySqlStatement(named, columns, places);
        try {
            statement.read(Tokens.of(sql));
        } catch (Tokens.Unreadable e) {
            statement.changes.clear();
            if (!named.table().isEmpty()) {
                statement.add(named, Action.UNREAD, "", "a statement that cannot be read");
            }
        }
        return statement.changes;
    }

    private void read(Tokens sql) {
        if (sql.skipToAlteredTable()) {
            alter(sql);
        } else if (sql.skip("RENAME", "TABLE") || sql.skip("RENAME", "TABLES")) {
            for (Tokens clause : sql.clauses()) {
                SourceTable old = table(clause);
                clause.expect("TO");
                rename(old, table(clause));
            }
        } else if (sql.skip("DROP", "TABLE") || sql.skip("DROP", "TABLES")) {
            sql.clauses().forEach(clause -> add(table(clause), Action.DROP_TABLE, "", ""));
        } else if (sql.skip("CREATE", "OR", "REPLACE", "TABLE")) {
            add(table(sql), Action.CREATE_TABLE, String.join("\n", columns), SchemaChange.REPLACING);
        } else if (sql.skip("CREATE", "TABLE")) {
            boolean perhaps = sql.skip("IF", "NOT", "EXISTS");
            add(table(sql), Action.CREATE_TABLE, String.join("\n", columns), perhaps ? SchemaChange.IF_ABSENT : "");
        }
    }

    private void alter(Tokens sql) {
        SourceTable table = table(sql);
        SourceTable renamed = table;
        List<Tokens> ofColumns = new ArrayList<>();
        for (Tokens clause : sql.clauses()) {
            if (clause.skip("RENAME", "TO")
                    || clause.skip("RENAME", "AS")
                    || clause.skipUnlessBefore("RENAME", "(?i)COLUMN|INDEX|KEY")) {
                renamed = table(clause);
            } else if (clause.hasNext()) {
                ofColumns.add(clause);
            }
        }
        if (!renamed.equals(table)) {
            rename(table, renamed);
        }
        // The rows are altered under their old name, and then follow the new one.
        AlterClauses clauses = new AlterClauses(places.apply(table), columns);
        ofColumns.forEach(clauses::read);
        clauses.changes().forEach(change -> add(table, change));
    }

    private void rename(SourceTable old, SourceTable name) {
        if (name.equals(TableChange.originalOf(old))) {
            add(name, Action.SWAP, "", "");
        } else if (!SCRATCH.matcher(name.table()).matches()) {
            add(old, Action.RENAMED_TO, name.schema(), name.table());
            add(name, Action.RENAMED_FROM, old.schema(), old.table());
        }
    }

    private void add(SourceTable table, Action action, String column, String detail) {
        add(table, new SchemaChange(places.apply(table), action, column, detail, ""));
    }

    private void add(SourceTable table, SchemaChange change) {
        if (change.action() != Action.DROP_TABLE
                || !SCRATCH.matcher(table.table()).matches()) {
            changes.add(new TableChange(table, change));
        }
        SourceTable original = TableChange.originalOf(table);
        if (original != null) {
            changes.add(new TableChange(original, change.ofCopyAt(places.apply(original))));
        }
    }

    /** A server that folds the case of names gives them so in its events, and not in its statements. */
    private SourceTable table(Tokens sql) {
        sql.skipAny("IF EXISTS");
        String first = sql.name();
        boolean qualified = sql.skip(".");
        String database = qualified && !first.equalsIgnoreCase(named.schema()) ? first : named.schema();
        String table = qualified ? sql.name() : first;
        if (sql.skip("WAIT")) {
            sql.take();
        }
        sql.skipAny("NOWAIT");
        return named.sibling(database, table.equalsIgnoreCase(named.table()) ? named.table() : table);
    }
}
