package dev.sinkwell.operate.doctor;

import static java.util.Objects.requireNonNullElse;

import com.google.auth.oauth2.GoogleCredentials;
import dev.sinkwell.config.PubSubSettings;
import dev.sinkwell.config.Settings;
import dev.sinkwell.config.SourceSettings;
import dev.sinkwell.config.TableSettings;
import dev.sinkwell.config.read.SettingsException;
import dev.sinkwell.deadletter.LetterKeys;
import dev.sinkwell.operate.verify.HidingCheck;
import dev.sinkwell.remote.StoreException;
import dev.sinkwell.remote.google.Accounts;
import dev.sinkwell.remote.google.GoogleAccess;
import dev.sinkwell.table.Datasets;
import dev.sinkwell.telemetry.Log;
import dev.sinkwell.transform.Transforms;
import dev.sinkwell.warehouse.Warehouse;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Runs the checks that the settings call for. One that an earlier failure would only repeat is left out. */
public final class Doctor {
    static final String LOGIN = "gcloud auth application-default login";
    private static final String HIDDEN_COLUMNS = "hidden columns";
    private static final String SOMEONE = "user:EMAIL";

    private final Settings settings;
    private final Warehouse warehouse;
    private final Supplier<Optional<GoogleCredentials>> credentials;

    /** {@code credentials} is asked only if a Google service is in use, and gives nothing for an emulator. */
    public Doctor(Settings settings, Warehouse warehouse, Supplier<Optional<GoogleCredentials>> credentials) {
        this.settings = settings;
        this.warehouse = warehouse;
        this.credentials = credentials;
    }

    /** With Application Default Credentials. */
    public static Doctor of(Settings settings, Warehouse warehouse) {
        boolean emulated = services(settings).stream().allMatch(GoogleAccess::isEmulator);
        return new Doctor(
                settings, warehouse, () -> emulated ? Optional.empty() : Optional.of(GoogleAccess.credentials()));
    }

    public void examine(Set<AccountRole> role, Consumer<Finding> findings) {
        List<Finding> found = new ArrayList<>();
        examineAccess(role, findings.andThen(found::add));
        if (!settings.hidingEntries().isEmpty() && found.stream().noneMatch(Finding::isFailed)) {
            checkHiddenNames(findings);
        }
    }

    private void examineAccess(Set<AccountRole> role, Consumer<Finding> findings) {
        if (settings.isLocal()) {
            findings.accept(FolderChecks.warehouse(settings.folder(), warehouse));
        }
        Set<String> readableBuckets = services(settings).isEmpty() ? Set.of() : examineGoogle(role, findings);
        if (role.contains(AccountRole.INGEST)) {
            checkSecret(findings);
            checkLetterKey(findings);
            LookupChecks.of(settings, readableBuckets).forEach(findings);
            if (settings.deadLetterBucket() == null) {
                findings.accept(FolderChecks.deadLetters(settings));
            }
            SourceSettings.Registry registry = settings.source().registry();
            if (registry != null) {
                findings.accept(RegistryCheck.of(registry));
            }
        }
    }

    /** The endpoints of the Google services that the settings use. */
    private static List<URI> services(Settings settings) {
        List<URI> endpoints = new ArrayList<>();
        if (!settings.isLocal()) {
            endpoints.add(settings.bigQuery().endpoint());
        }
        if (BucketChecks.areNeeded(settings)) {
            endpoints.add(settings.storageEndpoint());
        }
        if (settings.pubSub().hasSubscriptions()) {
            endpoints.add(settings.pubSub().endpoint());
        }
        return endpoints;
    }

    /** Returns the buckets whose objects may be read. */
    private Set<String> examineGoogle(Set<AccountRole> role, Consumer<Finding> findings) {
        String member = signIn(findings).orElse(null);
        if (member == null) {
            return Set.of();
        }
        if (!settings.isLocal()) {
            new BigQueryChecks(settings, () -> otherDatasets(role), member, findings).run(role);
        }
        PubSubSettings pubSub = settings.pubSub();
        if (role.contains(AccountRole.INGEST) && pubSub.hasSubscriptions()) {
            pubSub.subscriptions().forEach(name -> findings.accept(SubscriptionCheck.of(pubSub, name, member)));
        }
        return new BucketChecks(settings, member, findings).run(role);
    }

    /** Those that the settings name outright, and those in use, which only maintenance may list. */
    private List<String> otherDatasets(Set<AccountRole> role) {
        Stream<String> named = settings.scopes().values().stream()
                .map(TableSettings::dataset)
                .filter(name ->
                        name.matches("\\w+") && !name.equals(settings.bigQuery().dataset()));
        return Stream.concat(
                        named,
                        role.contains(AccountRole.MAINTENANCE)
                                ? new Datasets(warehouse).others().stream()
                                : Stream.empty())
                .distinct()
                .sorted()
                .toList();
    }

    private void checkSecret(Consumer<Finding> findings) {
        try {
            new Transforms(settings).requireSecret();
        } catch (SettingsException e) {
            findings.accept(Finding.failed(
                    "hash secret",
                    Log.describe(e),
                    "export " + settings.transforms().hashSecretVariable() + "=SECRET"));
        }
    }

    private void checkLetterKey(Consumer<Finding> findings) {
        try {
            new LetterKeys(settings).check();
        } catch (SettingsException e) {
            findings.accept(
                    Finding.failed("dead-letter key", Log.describe(e), "export " + LetterKeys.VARIABLE + "=SECRET"));
        }
    }

    private void checkHiddenNames(Consumer<Finding> findings) {
        if (settings.isLocal() && !FolderChecks.hasWarehouse(settings.folder())) {
            findings.accept(
                    Finding.unknown(HIDDEN_COLUMNS, "there are no tables yet; try the names with sinkwell plan"));
            return;
        }
        List<String> warnings = HidingCheck.warnings(settings, warehouse);
        warnings.forEach(
                warning -> findings.accept(new Finding(HIDDEN_COLUMNS, Finding.Verdict.WARNING, warning, null)));
        if (warnings.isEmpty()) {
            findings.accept(Finding.ok(HIDDEN_COLUMNS, "no name is at odds with the tables so far"));
        }
    }

    /** The account to name in a grant; nothing if there is no way in. */
    private Optional<String> signIn(Consumer<Finding> findings) {
        try {
            Optional<GoogleCredentials> found = credentials.get();
            Optional<String> member = found.isEmpty() ? Optional.empty() : Accounts.signIn(found.get());
            String unnamed = found.isEmpty() ? "an emulator needs none" : "they work, but do not name their account";
            findings.accept(Finding.ok("credentials", member.orElse(unnamed)));
            return Optional.of(member.orElse(SOMEONE));
        } catch (StoreException e) {
            String cause = Log.describe(requireNonNullElse(e.getCause(), e));
            findings.accept(Finding.failed("credentials", cause, LOGIN));
        } catch (IOException e) {
            findings.accept(Finding.failed("credentials", "they give no token: " + Log.describe(e), LOGIN));
        }
        return Optional.empty();
    }
}
