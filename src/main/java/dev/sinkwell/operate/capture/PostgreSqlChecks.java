package dev.sinkwell.operate.capture;

import static dev.sinkwell.operate.capture.Session.sql;

import dev.sinkwell.operate.capture.Session.Result;
import dev.sinkwell.operate.doctor.Finding;
import dev.sinkwell.telemetry.Log;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** What PostgreSQL must allow, each with the statement or the Cloud SQL flag that mends it. */
record PostgreSqlChecks(PostgreSqlDatabase database) {
    private static final int OLDEST_VERSION = 14;
    private static final String RESTART = ", and restart the server";

    List<Finding> run() {
        int version = (int) database.session
                        .one("SELECT current_setting('server_version_num') AS version")
                        .number("version")
                / 10_000;
        if (version < OLDEST_VERSION) {
            return List.of(Finding.failed(
                    "source version",
                    "it is PostgreSQL " + version + ", and sync needs " + OLDEST_VERSION + " or later",
                    "upgrade it, or run Debezium Server with deploy/debezium-server.properties"));
        }
        Result server = database.session.one(sql("postgresql-server"));
        if (server.is("standby")) {
            return List.of(Finding.failed("source role", "it is a standby", "name the primary in --source"));
        }
        List<Finding> findings = new ArrayList<>(List.of(
                walLevel(server.text("wal_level")),
                Finding.unless(
                        server.is("replicates"),
                        "replication privilege",
                        "the user may read the log",
                        "the user may not read the log",
                        "ALTER ROLE " + user() + " WITH REPLICATION; (on Cloud SQL, as the user postgres)"),
                Finding.unless(
                        server.is("creates"),
                        "publication privilege",
                        "the user may make a publication",
                        "the user may not make a publication",
                        "GRANT CREATE ON DATABASE " + database.quoted(database.database()) + " TO " + user() + ";"),
                room("replication slots", server, "has_slot", "max_replication_slots"),
                room("replication connections", server, "has_sender", "max_wal_senders"),
                slotLimit(server.text("slot_limit"))));
        database.session.run(sql("postgresql-slots")).forEach(slot -> findings.add(slot(slot)));
        return findings;
    }

    Optional<Finding> problemOf(CatalogTable table, Result row) {
        String name = table.qualified();
        String orLeaveOut = " or name the table in exclude-tables";
        if (!row.is("readable")) {
            return Optional.of(Finding.failed(
                    name,
                    "the user may not read it",
                    "GRANT USAGE ON SCHEMA " + database.quoted(table.schema()) + " TO " + user() + "; GRANT SELECT ON "
                            + database.quoted(table) + " TO " + user() + ";" + orLeaveOut));
        }
        if (row.is("filtered")) {
            return Optional.of(Finding.failed(
                    name,
                    "row-level security hides rows of it from the user",
                    "ALTER ROLE " + user() + " WITH BYPASSRLS;" + orLeaveOut));
        }
        return row.is("owned") || !table.streams() || !table.storage().capture().isEmpty()
                ? Optional.empty()
                : Optional.of(Finding.failed(
                        name,
                        "only its owner may publish it",
                        "GRANT " + database.quoted(row.text("owner")) + " TO " + user() + ";" + orLeaveOut));
    }

    private static Finding walLevel(String level) {
        return Finding.unless(
                level.equals("logical"),
                "wal_level",
                "logical",
                "it is " + level + ", so the log does not hold the rows",
                "ALTER SYSTEM SET wal_level = logical;" + RESTART + onCloudSql("cloudsql.logical_decoding=on"));
    }

    private static Finding room(String check, Result server, String column, String setting) {
        long more = server.number(setting) + 5;
        return Finding.unless(
                server.is(column),
                check,
                "there is one for sync",
                "all " + server.text(setting) + " are taken",
                "ALTER SYSTEM SET " + setting + " = " + more + ";" + RESTART + onCloudSql(setting + "=" + more));
    }

    private static Finding slotLimit(String limit) {
        return limit.equals("-1")
                ? Finding.warning(
                        "max_slot_wal_keep_size",
                        "there is no limit, so if sync stops running, its slot holds back the log until the disk is full",
                        "ALTER SYSTEM SET max_slot_wal_keep_size = '20GB'; SELECT pg_reload_conf();"
                                + onCloudSql("max_slot_wal_keep_size=20480"))
                : Finding.ok("max_slot_wal_keep_size", limit);
    }

    /** Those of every sync are reported, since one that nobody reads any more has no run of its own to do that. */
    private Finding slot(Result slot) {
        String name = slot.text("name");
        long retained = slot.number("retained");
        Log.event("source_slot", Map.of("slot", name, "retained_bytes", retained));
        String detail = String.format(Locale.ROOT, "%s holds back %,d MiB of log", name, retained >> 20);
        return retained <= database.settings.sync().slotWarning()
                ? Finding.ok("replication slot", detail)
                : Finding.warning(
                        "replication slot",
                        detail,
                        "run its sync more often; if that is no longer wanted, run sinkwell sync --forget, or SELECT"
                                + " pg_drop_replication_slot('" + name + "');");
    }

    private String user() {
        return database.quoted(database.user());
    }

    private static String onCloudSql(String flag) {
        return " (on Cloud SQL, set the flag " + flag + ")";
    }
}
