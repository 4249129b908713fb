package dev.sinkwell.maintain.sql.expression;

import dev.sinkwell.table.Meta;
import dev.sinkwell.value.ColumnType;
import dev.sinkwell.value.Kind;
import dev.sinkwell.warehouse.sql.Dialect;
import java.util.LinkedHashMap;
import java.util.Map;

/** SQL that reads typed values from text. What is not exactly a value of the type is NULL. */
public record TextValues(Dialect sql) {
    public String scalar(String text, ColumnType into) {
        // A cast would drop digits, a time of day or an offset without a word.
        String shape =
                switch (into.kind()) {
                    case INT64 -> "^[+-]?[0-9]+$";
                    case NUMERIC -> "^[+-]?[0-9]+([.][0-9]{0,9}0*)?$";
                    case BIGNUMERIC -> "^[+-]?[0-9]{1,38}([.][0-9]{0,38}0*)?$";
                    case DATE -> "^[0-9-]+$";
                    case DATETIME -> "^[0-9-]+([T ][0-9:.]+)?$";
                    default -> "";
                };
        return into.kind() == Kind.STRING
                ? text
                : sql.fromText(
                        shape.isEmpty()
                                ? text
                                : "NULLIF(REGEXP_EXTRACT(" + text + ", " + sql.text(shape.replace("(", "(?:"))
                                        + "), '')",
                        into);
    }

    /** The value of that name among entries such as those of {@code _cdc_before}. */
    public String entry(String entries, String name, ColumnType type) {
        return escaped(sql.part(sql.part(entries, Meta.marker(name) + "=", 2), ";", 1), type);
    }

    private String escaped(String escaped, ColumnType type) {
        String text = "REPLACE(REPLACE(" + escaped + ", '%3B', ';'), '%25', '%')";
        if (type.repeated()) {
            String item = "_cdc_text_" + type.depth();
            String value = "IF(" + item + " = '', NULL, SUBSTR(" + item + ", 2))";
            return sql.mapItems(sql.split(text, ";"), item, escaped(value, type.item()));
        }
        if (type.kind() != Kind.STRUCT) {
            return scalar(text, type);
        }
        Map<String, String> members = new LinkedHashMap<>();
        type.members().forEach(member -> members.put(member.name(), entry(text, member.name(), member.type())));
        return "IF(" + escaped + " IS NULL, NULL, " + sql.struct(members) + ")";
    }
}
