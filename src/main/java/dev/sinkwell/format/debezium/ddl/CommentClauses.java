package dev.sinkwell.format.debezium.ddl;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads the comments that a CREATE TABLE or an ALTER TABLE gives its table and columns. */
public final class CommentClauses {
    private static final Pattern MAY_HAVE_ANY = Pattern.compile("(?i)COMMENT|MODIFY|CHANGE");

    private final List<String> columns;
    private final Map<String, String> comments = new HashMap<>();

    private CommentClauses(List<String> columns) {
        this.columns = columns;
    }

    /**
     * By column, with the table's under the empty name. An empty text is a comment that was removed.
     *
     * @param columns the table's afterwards, where the event lists them
     */
    public static Map<String, String> read(String sql, List<String> columns) {
        CommentClauses statement = new CommentClauses(columns);
        try {
            if (MAY_HAVE_ANY.matcher(sql).find()) {
                statement.read(Tokens.of(sql));
            }
            return statement.comments;
        } catch (Tokens.Unreadable e) {
            return Map.of();
        }
    }

    private void read(Tokens sql) {
        if (sql.skipToAlteredTable()) {
            skipName(sql);
            sql.clauses().forEach(this::altered);
        } else if (sql.skip("CREATE", "TABLE") || sql.skip("CREATE", "OR", "REPLACE", "TABLE")) {
            skipName(sql);
            defined(sql.enclosed().clauses());
            commentIn(sql).ifPresent(text -> comments.put("", text));
            comments.values().removeIf(String::isEmpty);
        }
    }

    private void altered(Tokens clause) {
        boolean changes = clause.skip("CHANGE");
        if (changes || clause.skip("MODIFY") || clause.skip("ADD")) {
            clause.skipAny("COLUMN", "IF NOT EXISTS", "IF EXISTS");
            if (changes) {
                clause.name();
            }
            defined(clause.peek().equals("(") ? clause.enclosed().clauses() : List.of(clause));
        } else if (!clause.peek().matches("(?i)ALTER|DROP|RENAME|ORDER")) {
            commentIn(clause).ifPresent(text -> comments.put("", text));
        }
    }

    /** A column that is defined again without its comment loses it. */
    private void defined(List<Tokens> definitions) {
        for (Tokens definition : definitions) {
            if (!AlterClauses.isOfNoColumn(definition)) {
                comments.put(
                        AlterClauses.spelt(definition.name(), columns),
                        commentIn(definition).orElse(""));
            }
        }
    }

    /** What stands in parentheses, or belongs to a partition or a query, is not the definition's own. */
    private static Optional<String> commentIn(Tokens tokens) {
        while (tokens.hasNext() && !tokens.peek().matches("(?i)PARTITION|SELECT")) {
            if (tokens.peek().equals("(")) {
                tokens.enclosed();
            } else if (tokens.take().equalsIgnoreCase("COMMENT")) {
                tokens.skip("=");
                String text = ColumnDefinition.text(tokens.peek());
                if (text != null) {
                    return Optional.of(text);
                }
            }
        }
        return Optional.empty();
    }

    private static void skipName(Tokens sql) {
        sql.skipAny("IF NOT EXISTS", "IF EXISTS");
        do {
            sql.name();
        } while (sql.skip("."));
    }
}
