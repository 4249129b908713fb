package dev.sinkwell.operate.capture;

import static dev.sinkwell.operate.capture.Session.sql;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.sinkwell.change.SourceTable;
import dev.sinkwell.config.Settings;
import dev.sinkwell.operate.capture.Session.Result;
import dev.sinkwell.operate.doctor.Finding;
import dev.sinkwell.telemetry.Log;
import dev.sinkwell.warehouse.bigquery.rest.Tables;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** PostgreSQL, read through a slot and a publication of the reader's own. */
public final class PostgreSqlDatabase extends SourceDatabase {
    /** A position is the end of the last commit that has been stored. */
    public static final String LSN = "lsn_commit";

    /** A marker is a message in the log with this content. */
    public static final String CONTENT = "content";

    PostgreSqlDatabase(Session session, Settings settings, @Nullable String name) {
        super(session, settings, name, "SELECT current_database() AS database, current_user AS user");
        session.run(sql("postgresql-session"));
    }

    @Override
    public List<Finding> check() {
        return new PostgreSqlChecks(this).run();
    }

    @Override
    public String identity() {
        return session.one(sql("postgresql-identity")).text("identity");
    }

    @Override
    public String quoted(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    @Override
    public SourceTable sourceOf(String schema, String table) {
        return new SourceTable(name(), database(), schema, table);
    }

    @Override
    public boolean lease(String reader) {
        if (!session.one("SELECT pg_try_advisory_lock(hashtextextended(?, 0)) AS held", reader)
                .is("held")) {
            return false;
        }
        session.run("SELECT set_config('application_name', ?, false)", reader + "_lease");
        // Whoever still reads the slot has lost the lease, as a run that was killed has.
        session.run(sql("postgresql-free-slot"), reader);
        return true;
    }

    @Override
    public Optional<String> lossOf(String reader, Map<String, Object> position) {
        long lsn = Long.parseLong(String.valueOf(position.get(LSN)));
        return Optional.of(session.one(sql("postgresql-loss"), reader, lsn).text("loss"))
                .filter(loss -> !loss.isEmpty());
    }

    /** The publication comes first, since the slot cannot read the log from before it. */
    @Override
    public Map<String, Object> startAfresh(String reader) {
        forget(reader);
        publication(reader, "create", "");
        if (session.one(sql("postgresql-old-transactions")).is("found")) {
            Log.info("PostgreSQL makes the replication slot once the transactions that are open have ended.", Map.of());
        }
        return Map.of(LSN, session.one(sql("postgresql-create-slot"), reader).number("lsn"));
    }

    @Override
    public Map<String, Object> anchored(Map<String, Object> position) {
        return position;
    }

    @Override
    public void confirm(String reader, Map<String, Object> position) {
        session.run(sql("postgresql-confirm"), requireNonNull(position.get(LSN)), reader);
    }

    @Override
    public Tables tables(String reader) {
        String prefix = identity() + "/";
        List<Result> rows = session.run(sql("postgresql-tables"), prefix, reader);
        CatalogRows catalog = new CatalogRows(
                this, session.run(sql("postgresql-columns"), prefix), session.run(sql("postgresql-parts"), prefix));
        Tables tables = new Tables(new ArrayList<>(), new LinkedHashMap<>());
        for (Result row : rows.stream().filter(catalog::includes).toList()) {
            CatalogTable table = catalog.table(row);
            tables.all().add(table);
            new PostgreSqlChecks(this)
                    .problemOf(table, row)
                    .ifPresent(problem -> tables.problems().put(table.id(), problem));
        }
        return tables;
    }

    /** PostgreSQL refuses to update a published table without a replica identity, so such a table leaves before any joins. */
    @Override
    public boolean capture(String reader, Tables tables) {
        Set<String> wanted = tables.all().stream()
                .filter(CatalogTable::streams)
                .map(this::quoted)
                .collect(toSet());
        boolean changed = false;
        for (Result member : session.run(sql("postgresql-published"), reader)) {
            String table = quoted(member.text("schema")) + "." + quoted(member.text("name"));
            changed |= !wanted.contains(table) && alter(reader, "drop", table);
        }
        for (CatalogTable table : tables.all()) {
            changed |= table.streams()
                    && table.storage().capture().isEmpty()
                    && !tables.problems().containsKey(table.id())
                    && alter(reader, "add", quoted(table));
        }
        return changed;
    }

    /** False where the table is busy with another's statement, or gone. The next look at the catalog finds it again. */
    private boolean alter(String reader, String action, String table) {
        try {
            publication(reader, action, table);
            return true;
        } catch (Session.Failure e) {
            if (e.isLockTimeout()) {
                Log.warn(table + " is locked, so the publication could not " + action + " it yet", Map.of());
            }
            if (e.isLockTimeout() || e.isOfMissingName()) {
                return false;
            }
            throw e;
        }
    }

    private void publication(String reader, String action, String table) {
        session.run(sql("postgresql-publication-" + action, Map.of("name", quoted(reader), "table", table)));
    }

    @Override
    public Marker mark(String reader) {
        String content = UUID.randomUUID().toString();
        return new Marker(Map.of(CONTENT, content), time(session.one(sql("postgresql-mark"), reader, content)));
    }

    @Override
    public boolean hasUncapturedWrites(String reader, CatalogTable table) {
        return session.one(sql("postgresql-uncaptured-writes"), reader, quoted(table))
                .is("found");
    }

    @Override
    public String digest(CatalogTable table) {
        return session.one(sql("postgresql-digest", Map.of("table", quoted(table))))
                .text("digest");
    }

    @Override
    public boolean giveWay(String reader) {
        return !session.run(sql("postgresql-give-way"), reader).isEmpty();
    }

    @Override
    public void forget(String reader) {
        session.run("SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots WHERE slot_name = ?", reader);
        publication(reader, "remove", "");
    }
}
