package dev.sinkwell.operate.doctor;

import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The outcome of one check. {@code fix} is a shell command or a statement, in which words in capitals are for the user to replace. */
public record Finding(
        String check,
        Verdict verdict,
        String detail,
        @Nullable String fix) {
    public enum Verdict {
        OK,
        WARNING,
        FAILED,
        /** The check could not be made. */
        UNKNOWN
    }

    public static Finding ok(String check, String detail) {
        return new Finding(check, Verdict.OK, detail, null);
    }

    public static Finding warning(String check, String detail, String fix) {
        return new Finding(check, Verdict.WARNING, detail, fix);
    }

    public static Finding failed(String check, String detail, @Nullable String fix) {
        return new Finding(check, Verdict.FAILED, detail, fix);
    }

    /** Failed, with that problem and its fix, unless the condition holds. */
    public static Finding unless(boolean holds, String check, String detail, String problem, String fix) {
        return holds ? ok(check, detail) : failed(check, problem, fix);
    }

    public static Finding unknown(String check, String detail) {
        return new Finding(check, Verdict.UNKNOWN, detail, null);
    }

    public boolean isFailed() {
        return verdict == Verdict.FAILED;
    }

    public Map<String, @Nullable Object> fields() {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        fields.put("check", check);
        fields.put("verdict", verdict.name().toLowerCase(Locale.ROOT));
        fields.put("detail", detail);
        fields.put("fix", fix);
        return fields;
    }
}
