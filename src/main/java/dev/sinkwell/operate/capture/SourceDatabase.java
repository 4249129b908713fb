package dev.sinkwell.operate.capture;

import dev.sinkwell.change.SourceTable;
import dev.sinkwell.config.Settings;
import dev.sinkwell.operate.doctor.Finding;
import dev.sinkwell.operate.source.Address;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A database that sync reads. A {@code reader} is the name of all that one sync has there: its lock, its slot and its publication. A
 * {@code position} is a place in the log, as Debezium's offsets have it.
 */
public abstract sealed class SourceDatabase implements AutoCloseable permits PostgreSqlDatabase, MySqlDatabase {
    /** The tables that the settings include, and by their ids what keeps some from being read. */
    public record Tables(List<CatalogTable> all, Map<String, Finding> problems) {}

    /** A place in the log behind all that had been committed by that time, on the source's clock. */
    public record Marker(Map<String, Object> place, Instant time) {}

    final Session session;
    final Settings settings;
    private final Session.Result about;
    private final String name;

    SourceDatabase(Session session, Settings settings, @Nullable String givenName, String aboutSql) {
        this.session = session;
        this.settings = settings;
        about = session.one(aboutSql);
        name = givenName != null ? givenName : database().isEmpty() ? "mysql" : database();
    }

    /** Without a {@code name}, the source is named after its database. */
    public static SourceDatabase open(Address address, Settings settings, @Nullable String name) {
        Session session = new Session(address);
        try {
            return address.isPostgreSql()
                    ? new PostgreSqlDatabase(session, settings, name)
                    : new MySqlDatabase(session, settings, name);
        } catch (RuntimeException e) {
            session.close();
            throw e;
        }
    }

    public String name() {
        return name;
    }

    /** Empty for MySQL's URL without one, which stands for all. */
    public final String database() {
        return about.text("database");
    }

    public String user() {
        return about.text("user");
    }

    public Session session() {
        return session;
    }

    /** With its schema, for a statement. */
    public String quoted(CatalogTable table) {
        return quoted(table.schema()) + "." + quoted(table.name());
    }

    public SourceTable sourceOf(CatalogTable table) {
        return sourceOf(table.schema(), table.name());
    }

    public boolean isEmpty(CatalogTable table) {
        return session.run(Session.sql("any-row", Map.of("table", quoted(table))))
                .isEmpty();
    }

    static Instant time(Session.Result row) {
        return Instant.EPOCH.plus(row.number("micros"), ChronoUnit.MICROS);
    }

    /** Whether changes can be read at all. It changes nothing. */
    public abstract List<Finding> check();

    /** Tells this database from any other, and from a dump of it that was restored. */
    public abstract String identity();

    public abstract String quoted(String name);

    public abstract SourceTable sourceOf(String schema, String table);

    /** Takes the reader's lease, which ends with this connection. False if another run holds it. */
    public abstract boolean lease(String reader);

    /** Why the log can no longer be read from the position; nothing if it can. */
    public abstract Optional<String> lossOf(String reader, Map<String, Object> position);

    /** Has the log kept from now on. Returns where to read from, which is empty if the connector is to find that out. */
    public abstract Map<String, Object> startAfresh(String reader);

    /** The position as it is to be stored, with whatever {@link #lossOf} needs besides. */
    public abstract Map<String, Object> anchored(Map<String, Object> position);

    /** Lets the source give up its log before the position. No engine may be running. */
    public abstract void confirm(String reader, Map<String, Object> position);

    public abstract Tables tables(String reader);

    /** Has the log carry the changes of exactly those tables that stream. Returns whether that changed anything. */
    public abstract boolean capture(String reader, Tables tables);

    public abstract Marker mark(String reader);

    /** Whether a transaction is still open that wrote to the table before it was captured. Neither stream nor snapshot would have that. */
    public abstract boolean hasUncapturedWrites(String reader, CatalogTable table);

    /** Changes whenever the table's rows do. It reads them all, on the server. */
    public abstract String digest(CatalogTable table);

    /** Ends the reader's snapshot if another's statement has waited for it, since writes queue up behind that. Returns whether it did. */
    public abstract boolean giveWay(String reader);

    /** Removes all that the reader has in the database. */
    public abstract void forget(String reader);

    @Override
    public void close() {
        session.close();
    }
}
