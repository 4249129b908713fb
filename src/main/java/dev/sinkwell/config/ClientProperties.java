package dev.sinkwell.config;

import static java.util.stream.Collectors.joining;

import dev.sinkwell.config.read.Key;
import dev.sinkwell.config.read.SettingsException;
import java.io.IOException;
import java.io.StringReader;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;

/** A setting that holds a library's own properties. One may be a secret, so no error quotes them. */
final class ClientProperties {
    private ClientProperties() {}

    static Key<Map<String, String>> key(String name) {
        return new Key<>(name, "names with values", written -> {
            Map<String, String> properties = new TreeMap<>();
            flatten("", written instanceof Map<?, ?> members ? members : asFile(name, written), properties);
            return properties;
        });
    }

    /** Throws where other parsers give null, because that would have the value quoted. */
    private static Map<?, ?> asFile(String name, Object written) {
        SettingsException refusal = new SettingsException(
                "sinkwell." + name + " accepts names with values, or the text of a client.properties file");
        if (!(written instanceof String text)) {
            throw refusal;
        }
        try {
            Properties file = new Properties();
            file.load(new StringReader(text));
            return file;
        } catch (IOException | IllegalArgumentException e) {
            throw refusal;
        }
    }

    private static void flatten(String prefix, Map<?, ?> members, Map<String, String> into) {
        members.forEach((name, value) -> {
            if (value instanceof Map<?, ?> nested) {
                flatten(prefix + name + ".", nested, into);
            } else if (value instanceof List<?> items) {
                into.put(prefix + name, items.stream().map(String::valueOf).collect(joining(",")));
            } else {
                into.put(prefix + name, value.toString());
            }
        });
    }
}
