package dev.sinkwell.operate.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.net.HostAndPort;
import dev.sinkwell.config.Settings;
import dev.sinkwell.config.read.SettingsException;
import dev.sinkwell.telemetry.Log;
import java.net.URLDecoder;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Where a source is. It may hold a password, so it is never shown, and is taken out of what a driver says. */
public final class Address {
    public static final String PASSWORD_VARIABLE = "CDC_SOURCE_PASSWORD";

    private static final Pattern ACCEPTED =
            Pattern.compile("jdbc:(postgresql|mysql|mariadb)://[^@/?;=]+(/[^@?;=]*)?(\\?.*)?");
    private static final Pattern OPTION = Pattern.compile("[?&]([^&=]+)=([^&]*)");
    private static final Pattern MALFORMED_ESCAPE = Pattern.compile("%(?!\\p{XDigit}{2})");
    private static final Pattern PASSWORD = Pattern.compile("(?i)password\\d?=([^&]+)");
    /** Held, because a logger that is collected forgets its level. */
    private static final Logger POSTGRESQL_LOG = Logger.getLogger("org.postgresql");

    private final String url;
    private final @Nullable String password;

    Address(String url, @Nullable String password) {
        this.url = url;
        this.password = password;
    }

    public static Address of(String url, Settings settings) {
        if (!ACCEPTED.matcher(url).matches()) {
            throw new SettingsException("--source accepts jdbc:postgresql://HOST/DATABASE?user=NAME or"
                    + " jdbc:mysql://HOST/?user=NAME, with the password in " + PASSWORD_VARIABLE);
        }
        // Both drivers would log a URL that they cannot read.
        POSTGRESQL_LOG.setLevel(Level.OFF);
        System.setProperty("mariadb.logging.disable", "true");
        String password = settings.variable(PASSWORD_VARIABLE);
        Address address = new Address(
                url.replaceFirst("^jdbc:mysql:", "jdbc:mariadb:"),
                password == null ? null : password.replaceFirst("[\r\n]+$", ""));
        try {
            address.connect().close();
        } catch (SQLException e) {
            // The cause is left out, since it may quote the URL.
            throw new SettingsException("could not connect to the source: " + address.describe(e)
                    + "; check --source and " + PASSWORD_VARIABLE);
        }
        return address;
    }

    public boolean isPostgreSql() {
        return url.startsWith("jdbc:postgresql:");
    }

    /** For a client that takes no URL. */
    public HostAndPort server() {
        String authority = url.replaceAll("^.*?//|[/?].*", "");
        if (authority.contains(",")) {
            throw new SettingsException("--source may name only one host here; name the primary");
        }
        return HostAndPort.fromString(authority).withDefaultPort(isPostgreSql() ? 5432 : 3306);
    }

    /** The URL's options, with the password among them. Only PostgreSQL's driver takes them as percent-encoded. */
    public Map<String, String> options() {
        Map<String, String> options = new TreeMap<>();
        if (password != null) {
            options.put("password", password);
        }
        OPTION.matcher(url)
                .results()
                .forEach(option -> options.put(
                        option.group(1), isPostgreSql() ? URLDecoder.decode(option.group(2), UTF_8) : option.group(2)));
        return options;
    }

    public Connection connect() throws SQLException {
        Properties options = new Properties();
        if (password != null) {
            options.setProperty("password", password);
        }
        if (url.startsWith("jdbc:mariadb:")) {
            options.setProperty("tinyInt1isBit", "false");
            options.setProperty("allowLocalInfile", "false");
        }
        if (isPostgreSql()) {
            options.setProperty("binaryTransfer", "false");
        }
        try {
            return DriverManager.getConnection(url, options);
        } catch (RuntimeException unreadableUrl) {
            throw new SQLException(unreadableUrl.toString(), unreadableUrl);
        }
    }

    public String describe(Throwable failure) {
        String text = Log.describe(failure).replace(url, "the URL");
        List<String> secrets = new ArrayList<>();
        PASSWORD.matcher(url).results().forEach(found -> secrets.add(found.group(1)));
        if (isPostgreSql() && !MALFORMED_ESCAPE.matcher(url).find()) {
            List.copyOf(secrets).forEach(secret -> secrets.add(URLDecoder.decode(secret, UTF_8)));
        }
        if (password != null && !password.isEmpty()) {
            secrets.add(password);
        }
        for (String secret : secrets) {
            text = text.replace(secret, "****");
        }
        return text.strip().replaceAll("\\s*\\R\\s*", " ");
    }
}
