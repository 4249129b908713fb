package dev.sinkwell.operate.doctor;

import static java.util.Objects.requireNonNullElse;

import dev.sinkwell.config.BigQuerySettings;
import dev.sinkwell.config.Settings;
import dev.sinkwell.config.read.SettingsException;
import dev.sinkwell.operate.Shell;
import dev.sinkwell.remote.StoreException;
import dev.sinkwell.remote.google.RestResponse;
import dev.sinkwell.telemetry.Log;
import dev.sinkwell.warehouse.bigquery.Permission;
import dev.sinkwell.warehouse.bigquery.Probes;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The project, the dataset, its location and each permission. */
final class BigQueryChecks {
    private final BigQuerySettings settings;
    private final String member;
    private final Consumer<Finding> findings;
    private final Probes probes;
    private final BackupChecks backups;
    private final Supplier<List<String>> otherDatasets;

    BigQueryChecks(Settings all, Supplier<List<String>> otherDatasets, String member, Consumer<Finding> findings) {
        this.otherDatasets = otherDatasets;
        this.settings = all.bigQuery();
        this.member = member;
        this.findings = findings;
        probes = new Probes(settings);
        backups = new BackupChecks(all, probes, member);
    }

    void run(Set<AccountRole> role) {
        Finding project = project();
        findings.accept(project);
        if (project.isFailed()) {
            return;
        }
        JobChecks jobChecks = new JobChecks(settings, probes, member);
        Finding jobs = jobChecks.create();
        Probes.Found found = probes.dataset();
        if (role.contains(AccountRole.MAINTENANCE)) {
            findings.accept(jobs);
        }
        if (role.contains(AccountRole.MAINTENANCE) && !jobs.isFailed()) {
            findings.accept(jobChecks.list());
            if (settings.reservation() != null) {
                findings.accept(jobChecks.reservation(settings.reservation(), found));
            }
        }
        List<Finding> permissions = dataset(found, role).stream()
                .map(permission -> permission.isTriedInAJob() && jobs.isFailed()
                        ? Finding.unknown(permission.id(), "only an account that may run jobs can try it harmlessly")
                        : permission(permission))
                .toList();
        permissions.forEach(findings);
        if (role.contains(AccountRole.MAINTENANCE)
                && !jobs.isFailed()
                && (found.answer().isOk() || found.answer().isNotFound())) {
            backups.run(found.answer().isOk() ? found.location() : plannedLocation(), findings);
        }
        if (role.contains(AccountRole.MAINTENANCE)
                && found.answer().isOk()
                && permissions.stream().noneMatch(Finding::isFailed)) {
            new SharingChecks(settings, commands(), member).run(findings);
        }
        if (found.answer().isOk() && permissions.stream().noneMatch(Finding::isFailed)) {
            otherDatasets.get().forEach(name -> other(name, found.location(), role));
        }
    }

    /** Jobs are not tried again, nor are the permissions that only a job shows. */
    private void other(String name, String location, Set<AccountRole> role) {
        String check = "dataset " + name;
        DatasetCommands commands = new DatasetCommands(probes.project(), name);
        Probes there = probes.in(name);
        Probes.Found found = there.dataset();
        if (found.answer().isNotFound()) {
            findings.accept(Finding.warning(
                    check,
                    "it does not exist yet; its first change makes it, if the account may",
                    commands.make(location)));
            return;
        }
        List<String> denied = needed(role).stream()
                .filter(permission -> !permission.isTriedInAJob() && !permission.isGrantedBy(there.attempt(permission)))
                .map(Permission::id)
                .toList();
        if (!denied.isEmpty()) {
            findings.accept(Finding.failed(
                    check,
                    "it denies " + String.join(", ", denied) + "; with the module, add it to datasets",
                    commands.grant("dataEditor", member)));
        } else if (!location.equalsIgnoreCase(found.location())) {
            findings.accept(Finding.failed(
                    check, "it is in " + found.location() + ", but must be in " + location + "; name another", null));
        } else {
            findings.accept(expiry(check, found, commands));
            if (role.contains(AccountRole.MAINTENANCE)) {
                new SharingChecks(settings, commands, member).run(findings);
            }
        }
    }

    private String plannedLocation() {
        return requireNonNullElse(settings.location(), "US");
    }

    private Finding project() {
        String project;
        try {
            project = probes.project();
        } catch (SettingsException | StoreException e) {
            return Finding.failed("project", Log.describe(e), "export SINKWELL_BIGQUERY_PROJECT=PROJECT");
        }
        RestResponse answer = probes.tryProject();
        if (answer.isNotFound()) {
            return Finding.failed(
                    "project",
                    "there is no project " + project + "; it is the id that counts, not the name",
                    "gcloud projects list && export SINKWELL_BIGQUERY_PROJECT=PROJECT");
        }
        // A refusal is IAM's, so the project is there; the checks below say what is lacking.
        return answer.isOk() || answer.isDenied() ? Finding.ok("project", project) : failure("project", answer);
    }

    /** Returns the permissions that are worth trying on a dataset in that state. */
    private List<Permission> dataset(Probes.Found found, Set<AccountRole> role) {
        RestResponse answer = found.answer();
        if (answer.isNotFound()) {
            String location = plannedLocation();
            findings.accept(Finding.warning(
                    "dataset",
                    settings.dataset() + " does not exist yet; the first change makes it in " + location + ", for good",
                    commands().make(location)));
            return List.of(Permission.DATASETS_CREATE);
        }
        if (answer.isOk()) {
            findings.accept(expiry("dataset", found, commands()));
            findings.accept(location(found.location()));
        } else if (answer.isDenied()) {
            findings.accept(Finding.unknown("dataset", "it cannot be read, or does not exist"));
        } else {
            findings.accept(failure("dataset", answer));
            return List.of();
        }
        return needed(role);
    }

    private static List<Permission> needed(Set<AccountRole> role) {
        return Stream.concat(
                        Stream.of(Permission.DATASETS_GET), role.stream().flatMap(each -> each.permissions().stream()))
                .distinct()
                .sorted()
                .toList();
    }

    private static Finding expiry(String check, Probes.Found found, DatasetCommands commands) {
        if (!found.tablesExpire() && !found.partitionsExpire()) {
            return Finding.ok(check, commands.dataset());
        }
        return Finding.warning(
                check,
                commands.dataset() + " has a default expiration, so BigQuery will delete the "
                        + (found.tablesExpire() ? "tables" : "partitions") + " that Sinkwell makes",
                commands.endExpiry());
    }

    private Finding location(String actual) {
        String wanted = settings.location();
        return wanted == null || wanted.equalsIgnoreCase(actual)
                ? Finding.ok("location", actual)
                : Finding.failed(
                        "location",
                        "the settings say " + wanted + ", but the dataset is in " + actual + " and cannot be moved",
                        "export SINKWELL_BIGQUERY_LOCATION=" + Shell.quoted(actual));
    }

    private Finding permission(Permission permission) {
        RestResponse answer = probes.attempt(permission);
        boolean onProject = permission == Permission.DATASETS_CREATE;
        String place = onProject ? " on the project" : " on the dataset";
        if (permission.isGrantedBy(answer)) {
            return Finding.ok(permission.id(), "granted" + place);
        }
        // The sandbox refuses streaming with IAM's own reason.
        if (!answer.isDenied() || answer.message().contains("free tier")) {
            return failure(permission.id(), answer);
        }
        String fix = onProject
                ? projectCommands().grant("roles/bigquery.user", member)
                : commands().grant("dataEditor", member);
        return Finding.failed(permission.id(), "denied" + place, fix);
    }

    private Finding failure(String check, RestResponse answer) {
        return projectCommands().failure(check, answer);
    }

    private ProjectCommands projectCommands() {
        return new ProjectCommands(probes.project(), settings.endpoint());
    }

    private DatasetCommands commands() {
        return new DatasetCommands(probes.project(), settings.dataset());
    }
}
