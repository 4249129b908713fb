package dev.sinkwell.table.schema;

import java.util.List;

/**
 * One thing that a statement did to a table. What an action has no use for is empty.
 *
 * @param type the kind of column that the connector makes of the column's new type by default
 * @param ofCopy whether it was done to a copy that may take the table's place, as gh-ost and pt-online-schema-change make
 */
public record SchemaChange(Place at, Action action, String column, String detail, String type, boolean ofCopy) {
    /** The names are stored. */
    public enum Action {
        /** Older rows have NULL. */
        ADD,
        /** Older rows have the detail. */
        ADD_DEFAULT,
        /** Older rows have values that no event gives. */
        ADD_UNKNOWN,
        DROP,
        /** The detail is the new name. */
        RENAME,
        /** A rename in the source's own names, where the settings give the column another. */
        ALIAS,
        RETYPE,
        /** The column is a BIGINT UNSIGNED. */
        UNSIGNED,
        /** The column lists them all, a line each. The detail is {@link #IF_ABSENT} or {@link #REPLACING} where the table may have been there already. */
        CREATE_TABLE,
        DROP_TABLE,
        /** The column is the new name's database, and the detail its table. */
        RENAMED_TO,
        /** The column is the old name's database, and the detail its table. */
        RENAMED_FROM,
        /** As {@link #RENAMED_FROM}, where the settings hide columns: the table hides what it hid under that name. */
        HIDES_LIKE,
        /** The statement showed that the column is hidden, after rows had been stored with it in clear. */
        EXPOSED,
        /** The copy took the table's place. */
        SWAP,
        /** A statement that may have changed rows, and cannot be followed. The detail is its kind. */
        UNREAD,
        /** The detail is the comment on the column, or on the table if that is empty. These are stored apart from the rest. */
        COMMENT,
        /** One of several sources that share the table was truncated. Maintenance finds these in the log. */
        TRUNCATE,
        /** A connector described the table at a fresh start. Until it is stored, the column lists them all. */
        SNAPSHOT;

        /** Whether the settings that apply to a row depend on it. */
        public boolean bearsOnSettings() {
            return this == RENAME || this == ALIAS || this == HIDES_LIKE;
        }

        boolean adds() {
            return this == ADD || this == ADD_DEFAULT || this == ADD_UNKNOWN;
        }

        boolean isOfColumn() {
            return adds() || this == DROP || this == RENAME || this == RETYPE;
        }

        /** Whether a newer one says all that an older one did. */
        boolean supersedes() {
            return this == UNSIGNED || this == SNAPSHOT;
        }
    }

    public static final String IF_ABSENT = "if absent";
    public static final String REPLACING = "replacing";

    public SchemaChange(Place at, Action action, String column, String detail, String type) {
        this(at, action, column, detail, type, false);
    }

    public SchemaChange(Place at, Action action) {
        this(at, action, "", "", "");
    }

    public SchemaChange with(Action newAction, String newColumn, String newDetail, String newType) {
        return new SchemaChange(at, newAction, newColumn, newDetail, newType, ofCopy);
    }

    public SchemaChange ofCopyAt(Place other) {
        return new SchemaChange(other, action, column, detail, type, true);
    }

    public List<String> columnsCreated() {
        return action == Action.CREATE_TABLE || action == Action.SNAPSHOT
                ? column.lines().toList()
                : List.of();
    }

    SchemaChange movedTo(Place other) {
        return new SchemaChange(other, action, column, detail, type, ofCopy);
    }

    /** What was done, wherever. */
    List<Object> content() {
        return List.of(action.name(), column, detail, type, ofCopy);
    }

    List<Object> stored() {
        return List.of(at.stored(), content());
    }

    static SchemaChange read(Object stored) {
        List<?> parts = (List<?>) stored;
        List<?> content = (List<?>) parts.get(1);
        return new SchemaChange(
                Place.read(parts.get(0)),
                Action.valueOf((String) content.get(0)),
                (String) content.get(1),
                (String) content.get(2),
                (String) content.get(3),
                (Boolean) content.get(4));
    }
}
