package dev.sinkwell.operate.dbt;

import java.util.regex.Pattern;

/** dbt runs each text of its YAML files as a Jinja template. */
final class Jinja {
    private static final Pattern TAG_START = Pattern.compile("\\{(?=[{%#])");

    private Jinja() {}

    /** The template that gives this text, and runs nothing in it. */
    static String text(String text) {
        return TAG_START.matcher(text).replaceAll("{{ '{' }}");
    }
}
