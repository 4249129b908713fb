package dev.sinkwell.operate.capture;

import com.google.common.base.Splitter;
import dev.sinkwell.operate.doctor.Finding;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What MySQL must allow, each with the statement or the Cloud SQL flag that mends it. */
record MySqlChecks(MySqlDatabase database) {
    private static final Pattern GRANT = Pattern.compile("GRANT (.+?) ON (.+?) TO .*");
    private static final Duration SHORTEST_RETENTION = Duration.ofDays(3);

    List<Finding> run() {
        String version = database.variable("version");
        if (version.contains("MariaDB") || version.startsWith("5.")) {
            return List.of(Finding.failed(
                    "source version",
                    "it is " + version + ", and sync needs MySQL 8.0 or later",
                    "run Debezium Server, starting from deploy/debezium-server-mysql.properties"));
        }
        List<Matcher> grants = database.session.run("SHOW GRANTS").stream()
                .flatMap(row -> row.values().values().stream())
                .map(GRANT::matcher)
                .filter(Matcher::matches)
                .toList();
        List<Finding> findings = new ArrayList<>(List.of(
                expect(
                        "log_bin",
                        "ON",
                        "start the server with --log-bin (on Cloud SQL: gcloud sql instances patch INSTANCE --enable-bin-log)"),
                expect("binlog_format", "ROW", "SET PERSIST binlog_format = 'ROW'; (Cloud SQL has no other)"),
                expect("binlog_row_image", "FULL", persist("binlog_row_image", "'FULL'", "full")),
                expect("binlog_row_value_options", "", persist("binlog_row_value_options", "''", "''")),
                retention(Duration.ofSeconds(Long.parseLong(database.variable("binlog_expire_logs_seconds")))),
                replication(grants),
                reading(grants)));
        if (findings.stream().noneMatch(Finding::isFailed)) {
            findings.add(filters(database.binlogStatus()));
        }
        if (!has(grants, "PROCESS", "*.*")) {
            findings.add(Finding.warning(
                    "process privilege",
                    "a snapshot cannot see that an ALTER TABLE waits for it, and writes would wait behind that",
                    "GRANT PROCESS ON *.* TO " + account() + ";"));
        }
        if (database.variable("log_replica_updates").equals("OFF")) {
            findings.add(Finding.warning(
                    "log_replica_updates",
                    "if this is a replica, its binlog lacks its primary's changes",
                    "start the server with --log-replica-updates, or name the primary in --source"));
        }
        return findings;
    }

    private Finding expect(String variable, String wanted, String fix) {
        String value = database.variable(variable);
        return Finding.unless(
                value.equalsIgnoreCase(wanted),
                variable,
                value.isEmpty() ? "none" : value,
                "it is " + value + ", so the binlog does not hold whole rows",
                fix);
    }

    private Finding filters(Session.Result binlog) {
        List<String> only = Splitter.on(',').omitEmptyStrings().splitToList(binlog.text("Binlog_Do_DB"));
        List<String> ignored = Splitter.on(',').omitEmptyStrings().splitToList(binlog.text("Binlog_Ignore_DB"));
        String own = database.database();
        return Finding.unless(
                only.isEmpty() ? ignored.isEmpty() || !(own.isEmpty() || ignored.contains(own)) : only.contains(own),
                "binlog filters",
                "they leave out nothing that is read",
                "the binlog leaves out a database that sync would read",
                "start the server without --binlog-do-db and --binlog-ignore-db, or name a database that they pass in --source");
    }

    private static Finding retention(Duration kept) {
        return kept.isZero() || kept.compareTo(SHORTEST_RETENTION) >= 0
                ? Finding.ok("binlog retention", kept.isZero() ? "for ever" : kept.toDays() + " days")
                : Finding.warning(
                        "binlog retention",
                        "it is " + kept.toHours() + " hours; after a longer pause, sync reads every table again",
                        persist("binlog_expire_logs_seconds", "604800", "604800"));
    }

    private Finding replication(List<Matcher> grants) {
        return Finding.unless(
                has(grants, "REPLICATION SLAVE", "*.*") && has(grants, "REPLICATION CLIENT", "*.*"),
                "replication privilege",
                "the user may read the binlog",
                "the user may not read the binlog",
                "GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO " + account() + ";");
    }

    /** The catalog does not list what the user may not read, so such a table would be left out in silence. */
    private Finding reading(List<Matcher> grants) {
        String all = database.database().isEmpty() ? "*.*" : database.quoted(database.database()) + ".*";
        return has(grants, "SELECT", "*.*") || has(grants, "SELECT", all)
                ? Finding.ok("select privilege", "the user may read every table")
                : Finding.warning(
                        "select privilege",
                        "tables that the user may not read are left out, and sync cannot name them",
                        "GRANT SELECT ON " + all + " TO " + account() + ";");
    }

    private static boolean has(List<Matcher> grants, String privilege, String on) {
        return grants.stream()
                .filter(grant -> grant.group(2).replace("\\", "").equals(on))
                .flatMap(grant -> Stream.of(grant.group(1).split(", ", -1)))
                .anyMatch(granted -> granted.equals(privilege) || granted.equals("ALL PRIVILEGES"));
    }

    private String account() {
        int at = database.user().lastIndexOf('@');
        return database.quoted(database.user().substring(0, at)) + "@"
                + database.quoted(database.user().substring(at + 1));
    }

    private static String persist(String variable, String value, String flagValue) {
        return "SET PERSIST " + variable + " = " + value + "; (on Cloud SQL, set the flag " + variable + "=" + flagValue
                + ")";
    }
}
