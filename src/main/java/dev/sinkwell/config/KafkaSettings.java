package dev.sinkwell.config;

import dev.sinkwell.config.read.Key;
import dev.sinkwell.config.read.Values;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What {@code kafka} reads, and how it connects. A client property may be a secret, so no error quotes one. */
public final class KafkaSettings {
    private static final String PROPERTY_VARIABLE = "SINKWELL_KAFKA_PROPERTIES_";

    static final Key<List<String>> SERVERS = Key.texts(
            "kafka.bootstrap-servers", "a list of brokers, each as host:port", "(\\w+://)?[\\w.:%\\[\\]-]+:\\d{1,5}");
    static final Key<List<String>> TOPICS =
            Key.texts("kafka.topics", "a list of topics' names, or globs such as db1.public.*", "[\\w.*?-]{1,249}");
    static final Key<String> GROUP = Key.text("kafka.group", "a consumer group's name", "\\S(.*\\S)?");
    static final Key<Map<String, String>> PROPERTIES = ClientProperties.key("kafka.properties");
    static final List<Key<?>> TOP_LEVEL = List.of(SERVERS, TOPICS, GROUP, PROPERTIES);

    private final Values values;
    private final Map<String, String> environment;

    KafkaSettings(Values values, Map<String, String> environment) {
        this.values = values;
        this.environment = environment;
    }

    /** Whether a variable sets one client property, as {@code SINKWELL_KAFKA_PROPERTIES_SASL_MECHANISM} does. */
    static boolean isProperty(String variable) {
        return variable.startsWith(PROPERTY_VARIABLE);
    }

    public List<String> bootstrapServers() {
        return values.required(SERVERS);
    }

    /** Names and globs. */
    public List<String> topics() {
        return values.required(TOPICS);
    }

    /** Matches the topics, or is null where all are given by name. */
    public @Nullable Pattern topicPattern() {
        String any = String.join("|", topics());
        return any.contains("*") || any.contains("?")
                ? Pattern.compile(any.replace(".", "\\.").replace("*", ".*").replace('?', '.'))
                : null;
    }

    public String group() {
        return values.get(GROUP, "sinkwell");
    }

    /** Those of {@code kafka.properties}, overridden by those that have a variable of their own. */
    public Map<String, String> properties() {
        Map<String, String> properties = new TreeMap<>(values.get(PROPERTIES, Map.of()));
        environment.forEach((variable, value) -> {
            if (isProperty(variable) && !value.isEmpty()) {
                String name = variable.substring(PROPERTY_VARIABLE.length());
                properties.put(name.toLowerCase(Locale.ROOT).replace('_', '.'), value);
            }
        });
        return properties;
    }
}
