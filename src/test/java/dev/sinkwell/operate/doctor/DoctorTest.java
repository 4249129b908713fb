package dev.sinkwell.operate.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.api.client.http.javanet.NetHttpTransport;
import com.google.api.client.json.gson.GsonFactory;
import com.google.api.services.bigquery.Bigquery;
import com.google.api.services.bigquery.model.Dataset;
import com.google.api.services.bigquery.model.DatasetReference;
import com.google.auth.oauth2.GoogleCredentials;
import com.google.auth.oauth2.UserCredentials;
import com.sun.net.httpserver.HttpServer;
import dev.sinkwell.config.Settings;
import dev.sinkwell.entry.Sinkwell;
import dev.sinkwell.events.Event;
import dev.sinkwell.events.Pushes;
import dev.sinkwell.loopback.LoopbackBigQuery;
import dev.sinkwell.remote.StoreException;
import dev.sinkwell.warehouse.bigquery.Permission;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class DoctorTest {
    private static final Set<AccountRole> BOTH = Set.of(AccountRole.INGEST, AccountRole.MAINTENANCE);

    private final LoopbackBigQuery bigQuery = LoopbackBigQuery.start();
    private final Map<String, String> environment = new HashMap<>(Pushes.environmentFor(bigQuery));
    private final HttpServer other = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    private Supplier<Optional<GoogleCredentials>> credentials = Optional::empty;

    private Path file;

    @TempDir
    Path folder;

    DoctorTest() throws IOException {
        other.start();
        bigQuery.createDataset("cdc", "EU");
    }

    @AfterEach
    void stop() {
        other.stop(0);
        bigQuery.close();
    }

    @Test
    void aSoundSetUpPassesEveryCheckAndNothingIsMade() {
        List<Finding> findings = examine(BOTH);

        assertThat(findings).extracting(Finding::verdict).containsOnly(Finding.Verdict.OK);
        assertThat(findings)
                .extracting(Finding::check)
                .contains("credentials", "project", "dataset", "location", "bigquery.jobs.create", "bucket");
        assertThat(bigQuery.jobs()).isEmpty();
        assertThat(bigQuery.appends()).isEmpty();
        assertThat(bigQuery.objects("letters")).isEmpty();
        assertThat(bigQuery.requests())
                .filteredOn(call -> !call.startsWith("GET "))
                .isNotEmpty()
                .allMatch(call -> call.endsWith("/jobs") || call.contains("/_cdc_absent_"));
    }

    @ParameterizedTest
    @EnumSource(value = Permission.class, mode = EnumSource.Mode.EXCLUDE, names = "DATASETS_CREATE")
    void aDeniedPermissionIsTheOnlyFailure(Permission permission) {
        bigQuery.access().deny(permission.id());

        Finding failure = onlyFailure(BOTH);

        assertThat(failure.check()).isEqualTo(permission.id());
        assertThat(failure.fix())
                .isEqualTo(
                        permission == Permission.JOBS_CREATE
                                ? "gcloud projects add-iam-policy-binding acme --member=user:EMAIL --condition=None --role=roles/bigquery.jobUser"
                                : "bq query --project_id=acme --use_legacy_sql=false 'GRANT `roles/bigquery.dataEditor` ON SCHEMA `acme.cdc` TO \"user:EMAIL\"'");
    }

    @Test
    void eachAccountIsAskedOnlyForWhatItsWorkNeeds() {
        bigQuery.access().deny("bigquery.jobs.create", "bigquery.tables.getData");
        assertThat(examine(Set.of(AccountRole.INGEST))).noneMatch(Finding::isFailed);
        assertThat(find("bigquery.tables.create").verdict()).isEqualTo(Finding.Verdict.UNKNOWN);

        bigQuery.access().deny("storage.objects.create");
        assertThat(examine(Set.of(AccountRole.MAINTENANCE)))
                .filteredOn(Finding::isFailed)
                .extracting(Finding::check)
                .containsExactly("bigquery.jobs.create", "bigquery.tables.getData");
    }

    @Test
    void aMissingDatasetIsNotMadeAndFailsOnlyIfItCouldNotBe() {
        environment.putAll(Map.of("SINKWELL_BIGQUERY_DATASET", "fresh", "SINKWELL_BIGQUERY_LOCATION", "EU"));

        assertThat(examine(BOTH)).noneMatch(Finding::isFailed);
        assertThat(find("dataset").fix()).isEqualTo("bq mk --dataset --location=EU acme:fresh");
        assertThat(bigQuery.dataset("fresh")).isNull();

        bigQuery.access().deny("bigquery.datasets.create");
        assertThat(onlyFailure(BOTH).check()).isEqualTo("bigquery.datasets.create");
    }

    @Test
    void jobsAreTriedAndGrantedInTheirOwnProject() {
        environment.put("SINKWELL_BIGQUERY_JOB_PROJECT", "acme-jobs");
        assertThat(examine(BOTH)).extracting(Finding::verdict).containsOnly(Finding.Verdict.OK);
        assertThat(bigQuery.requests())
                .filteredOn(call -> call.endsWith("/jobs"))
                .containsOnly("POST /bigquery/v2/projects/acme-jobs/jobs", "GET /bigquery/v2/projects/acme-jobs/jobs");

        bigQuery.access().deny("bigquery.jobs.list");
        assertThat(find("bigquery.jobs.list").verdict()).isEqualTo(Finding.Verdict.WARNING);
        assertThat(find("bigquery.jobs.list").fix())
                .isEqualTo(
                        "gcloud iam roles create sinkwell_jobs_list --project=acme-jobs --permissions=bigquery.jobs.list;"
                                + " gcloud projects add-iam-policy-binding acme-jobs --member=user:EMAIL --condition=None"
                                + " --role=projects/acme-jobs/roles/sinkwell_jobs_list");

        bigQuery.access().deny("bigquery.jobs.create");
        assertThat(onlyFailure(BOTH).fix()).contains("binding acme-jobs ", "roles/bigquery.jobUser");
    }

    @ParameterizedTest
    @CsvSource({"404, notFound, SINKWELL_BIGQUERY_JOB_PROJECT", "403, accessNotConfigured, --project=acme-jobs"})
    void aFaultOfTheJobsProjectIsMendedThere(int status, String reason, String fix) {
        environment.put("SINKWELL_BIGQUERY_JOB_PROJECT", "acme-jobs");
        bigQuery.faults().failRest("/projects/acme-jobs/", 99, status, reason);

        assertThat(onlyFailure(BOTH).fix()).contains(fix);
    }

    @Test
    void aReservationMustTakeAJobInTheDatasetsLocation() {
        String reservation = "projects/acme-admin/locations/eu/reservations/etl";
        environment.put("SINKWELL_BIGQUERY_RESERVATION", reservation);
        assertThat(examine(BOTH)).extracting(Finding::verdict).containsOnly(Finding.Verdict.OK);
        assertThat(bigQuery.jobs())
                .map(job -> job.getConfiguration().getReservation())
                .containsExactly(reservation);

        bigQuery.faults().failJobs("(?s).*", 1, "notFound", "Not found: Reservation etl");
        assertThat(onlyFailure(BOTH).fix()).startsWith("bq ls --reservation --project_id=acme-admin --location=EU");

        bigQuery.access().deny("bigquery.reservations.use");
        assertThat(onlyFailure(BOTH).fix()).contains("--project=acme-admin --permissions=bigquery.reservations.use");

        environment.put("SINKWELL_BIGQUERY_RESERVATION", reservation.replace("/eu/", "/US/"));
        assertThat(onlyFailure(BOTH).detail()).contains("is in US", "is in EU");

        environment.put("SINKWELL_BIGQUERY_DATASET", "fresh");
        assertThat(find("bigquery.reservations.use").verdict()).isEqualTo(Finding.Verdict.UNKNOWN);
        assertThat(bigQuery.dataset("fresh")).isNull();
    }

    @Test
    void anotherLocationFails() {
        environment.put("SINKWELL_BIGQUERY_LOCATION", "us-east1");

        assertThat(onlyFailure(BOTH).fix()).isEqualTo("export SINKWELL_BIGQUERY_LOCATION=EU");
    }

    @Test
    void aDatasetWhoseTablesExpireIsWarnedOf() throws IOException {
        environment.put("SINKWELL_BIGQUERY_DATASET", "brief");
        new Bigquery.Builder(new NetHttpTransport(), GsonFactory.getDefaultInstance(), null)
                .setRootUrl(bigQuery.restEndpoint())
                .setApplicationName("test")
                .build()
                .datasets()
                .insert(
                        "acme",
                        new Dataset()
                                .setDatasetReference(new DatasetReference().setDatasetId("brief"))
                                .setDefaultTableExpirationMs(3_600_000L))
                .execute();

        assertThat(find("dataset").verdict()).isEqualTo(Finding.Verdict.WARNING);
        assertThat(find("dataset").fix()).startsWith("bq update --default_table_expiration=0");
    }

    @ParameterizedTest
    @CsvSource({
        "404, notFound, gcloud projects list",
        "403, accessNotConfigured, gcloud services enable bigquery.googleapis.com",
        "403, billingNotEnabled, gcloud billing projects link acme",
        "401, authError, gcloud auth application-default login"
    })
    void aFaultOfTheProjectHasItsOwnFix(int status, String reason, String fix) {
        bigQuery.faults().failRest("/bigquery/", 99, status, reason);

        assertThat(onlyFailure(BOTH).check()).isEqualTo("project");
        assertThat(find("project").fix()).startsWith(fix);
    }

    @Test
    void aProjectThatIsNotNamedFails() {
        environment.remove("SINKWELL_BIGQUERY_PROJECT");

        assertThat(onlyFailure(BOTH).fix()).isEqualTo("export SINKWELL_BIGQUERY_PROJECT=PROJECT");
    }

    @Test
    void aBucketMustExistAndAllowWhatItIsFor() {
        environment.put("SINKWELL_STORAGE_BUCKETS", "drops");
        bigQuery.access().deny("storage.objects.get");
        bigQuery.access().removeBucket("letters");

        assertThat(examine(BOTH))
                .filteredOn(Finding::isFailed)
                .extracting(Finding::fix)
                .containsExactly(
                        "gcloud storage buckets create gs://letters --uniform-bucket-level-access --project=acme",
                        "gcloud storage buckets add-iam-policy-binding gs://drops --member=user:EMAIL --role=roles/storage.objectViewer");
    }

    @Test
    void aLookupsBucketIsChecked() throws IOException {
        file = Files.writeString(
                folder.resolve("settings.yaml"),
                "sinkwell: {tables: {t: {enrich: [{file: 'gs://lists/a.csv', match: [a], add: [b]}]}}}");
        bigQuery.access().removeBucket("lists");

        assertThat(onlyFailure(BOTH).detail()).isEqualTo("gs://lists, for lookups, does not exist");
    }

    @Test
    void aLookupFileIsReadAsItsFirstRecordWould() throws IOException {
        Path codes = folder.resolve("codes.csv");
        file = Files.writeString(
                folder.resolve("settings.yaml"),
                "sinkwell: {tables: {t: {enrich: [{file: 'gs://lists/a.csv', match: [a], add: [b]}, {file: '" + codes
                        + "', match: [a], add: [c]}]}}}");
        bigQuery.putObject("lists", "a.csv", "a,b\n1,2\n".getBytes(UTF_8));
        assertThat(onlyFailure(BOTH).detail()).contains("there is no lookup file " + codes);

        Files.writeString(codes, "a,c\n1,2\n");
        assertThat(examine(BOTH)).noneMatch(Finding::isFailed);

        bigQuery.putObject("lists", "a.csv", "a,typo\n1,2\n".getBytes(UTF_8));
        assertThat(onlyFailure(BOTH).detail()).contains("gs://lists/a.csv", "there is no column \"b\"");
    }

    @Test
    void snapshotsNeedADatasetInTheSameLocation() {
        environment.put("SINKWELL_BACKUP_SNAPSHOT_DATASET", "copies");
        assertThat(onlyFailure(BOTH).fix()).isEqualTo("bq mk --dataset --location=EU acme:copies");
        assertThat(examine(Set.of(AccountRole.INGEST))).noneMatch(Finding::isFailed);

        bigQuery.createDataset("copies", "US");
        assertThat(onlyFailure(BOTH).detail()).contains("copies is in US", "EU");
    }

    @Test
    void theRightsToSnapshotsAreTriedOnceThereIsATable() {
        environment.put("SINKWELL_BACKUP_SNAPSHOT_DATASET", "copies");
        bigQuery.createDataset("copies", "EU");
        assertThat(find("bigquery.tables.deleteSnapshot").verdict()).isEqualTo(Finding.Verdict.UNKNOWN);

        bigQuery.query("CREATE TABLE cdc.t (id INT64)");
        assertThat(examine(BOTH)).extracting(Finding::verdict).containsOnly(Finding.Verdict.OK);

        bigQuery.access().deny("bigquery.tables.deleteSnapshot");
        assertThat(onlyFailure(BOTH).check()).isEqualTo("bigquery.tables.deleteSnapshot");
        assertThat(onlyFailure(BOTH).fix()).contains("`roles/bigquery.dataOwner` ON SCHEMA `acme.cdc`");
    }

    @Test
    void theDatasetOfSnapshotsIsCheckedBeforeThatOfTheTablesExists() {
        environment.putAll(Map.of("SINKWELL_BIGQUERY_DATASET", "later", "SINKWELL_BACKUP_SNAPSHOT_DATASET", "copies"));

        assertThat(onlyFailure(BOTH).fix()).isEqualTo("bq mk --dataset --location=US acme:copies");
        assertThat(find("bigquery.tables.createSnapshot").detail()).isEqualTo("there is no table to try it on");

        environment.put("SINKWELL_BACKUP_SNAPSHOT_DATASET", "later");
        assertThat(examine(BOTH)).noneMatch(Finding::isFailed);
    }

    @Test
    void aLocationOfSnapshotsThatCannotBeReadIsNotPassed() {
        environment.put("SINKWELL_BACKUP_SNAPSHOT_DATASET", "copies");
        bigQuery.createDataset("copies", "US");
        bigQuery.access().denyReading("copies");

        assertThat(find("snapshots").verdict()).isEqualTo(Finding.Verdict.UNKNOWN);
        assertThat(find("snapshots").detail()).contains("must be in EU");
    }

    @Test
    void aRefusalToListTablesIsNotTakenForAnEmptyDataset() {
        environment.put("SINKWELL_BACKUP_SNAPSHOT_DATASET", "copies");
        bigQuery.query("CREATE TABLE cdc.t (id INT64)");
        bigQuery.access().deny("bigquery.tables.list");

        assertThat(find("bigquery.tables.createSnapshot").detail()).contains("bigquery.tables.list");
    }

    @Test
    void theDatasetOfSnapshotsMustTakeTables() {
        environment.put("SINKWELL_BACKUP_SNAPSHOT_DATASET", "copies");
        bigQuery.createDataset("copies", "EU");
        bigQuery.access().deny("bigquery.tables.create");

        assertThat(find("snapshots").detail()).isEqualTo("copies denies bigquery.tables.create");
        assertThat(find("snapshots").fix()).contains("ON SCHEMA `acme.copies`");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "200|{'permissions':['pubsub.subscriptions.consume']}|OK|",
                "200|{}|FAILED|gcloud pubsub subscriptions add-iam-policy-binding projects/acme/subscriptions/changes --member=user:EMAIL --role=roles/pubsub.subscriber",
                "404|{}|FAILED|gcloud pubsub subscriptions create projects/acme/subscriptions/changes --topic=TOPIC --expiration-period=never --min-retry-delay=10s",
                "400|{}|UNKNOWN|"
            })
    void aSubscriptionMustExistAndLetItselfBePulled(int status, String body, Finding.Verdict verdict, String fix) {
        answer("/v1/projects/acme/subscriptions/changes:testIamPermissions", status, body);
        environment.putAll(Map.of("SINKWELL_PUBSUB_ENDPOINT", otherUrl(), "SINKWELL_PULL_SUBSCRIPTIONS", "changes"));

        assertThat(find("subscription"))
                .extracting(Finding::verdict, Finding::fix)
                .containsExactly(verdict, fix);
    }

    @Test
    void theBucketOfExportsMustLetOldOnesBeRemoved() {
        environment.put("SINKWELL_BACKUP_EXPORT_BUCKET", "copies");
        bigQuery.access().deny("storage.objects.delete");

        assertThat(onlyFailure(BOTH).detail()).isEqualTo("gs://copies, for exports, denies storage.objects.delete");
    }

    @Test
    void withoutCredentialsNoServiceIsCalled() {
        credentials = () -> {
            throw new StoreException("none", new IOException("no file"));
        };

        assertThat(onlyFailure(BOTH).fix()).isEqualTo("gcloud auth application-default login");
        assertThat(bigQuery.requests()).isEmpty();
    }

    @Test
    void credentialsThatGiveNoTokenFail() {
        loginAt(answer("/token", 400, "{'error':'invalid_grant'}"));

        assertThat(onlyFailure(BOTH).detail()).contains("invalid_grant");
    }

    @ParameterizedTest
    @CsvSource({"ada@example.com, user:ada@example.com", "$(id)@example.com, user:EMAIL"})
    void aFixNamesTheAccountIfThatIsSafeToPaste(String email, String member) {
        String idToken = Stream.of("{'alg':'none'}", "{'exp':4102444800,'email':'" + email + "'}", "signature")
                .map(part -> Base64.getUrlEncoder()
                        .withoutPadding()
                        .encodeToString(Event.json(part).getBytes(UTF_8)))
                .collect(joining("."));
        loginAt(answer("/token", 200, "{'access_token':'a','expires_in':3600,'id_token':'" + idToken + "'}"));
        bigQuery.access().deny("bigquery.jobs.create");

        assertThat(onlyFailure(BOTH).fix()).contains(" --member=" + member + " ");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"401|{}|refuses the credentials", "404|{}|ccompat", "200|<html>|not as a registry"})
    void aRegistryThatRefusesOrIsNoneFailsWithoutShowingItsPassword(int status, String body, String detail) {
        useLocalWarehouse();
        answer("/schemas/types", status, body);
        environment.put("SINKWELL_SCHEMA_REGISTRY_URL", otherUrl().replace("//", "//ada:hunter2@"));

        assertThat(onlyFailure(BOTH).toString()).contains(detail).doesNotContain("hunter2");
    }

    @Test
    void locallyTheFoldersAndTheRegistryAreCheckedAndNothingIsMade() {
        useLocalWarehouse();
        answer("/schemas/types", 200, "['JSON','AVRO']");
        environment.put("SINKWELL_SCHEMA_REGISTRY_URL", otherUrl());

        assertThat(examine(BOTH))
                .noneMatch(Finding::isFailed)
                .extracting(Finding::check)
                .containsExactly("warehouse", "dead letters", "registry");
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aDamagedWarehouseFails() throws IOException {
        useLocalWarehouse();
        Files.writeString(Files.createDirectory(folder.resolve("w")).resolve("warehouse.duckdb"), "not a database");

        assertThat(onlyFailure(BOTH).check()).isEqualTo("warehouse");
    }

    private void useLocalWarehouse() {
        environment.clear();
        environment.put("SINKWELL_WAREHOUSE", folder.resolve("w").toString());
        credentials = () -> {
            throw new AssertionError("a local warehouse needs no credentials");
        };
    }

    private void loginAt(URI tokens) {
        credentials = () -> Optional.of(UserCredentials.newBuilder()
                .setClientId("client")
                .setClientSecret("secret")
                .setRefreshToken("refresh")
                .setTokenServerUri(tokens)
                .build());
    }

    private URI answer(String path, int status, String body) {
        other.createContext(path, exchange -> {
            try (exchange) {
                exchange.getResponseHeaders().set("Content-Type", "application/json");
                exchange.sendResponseHeaders(status, 0);
                exchange.getResponseBody().write(Event.json(body).getBytes(UTF_8));
            }
        });
        return URI.create(otherUrl() + path);
    }

    private String otherUrl() {
        return "http://127.0.0.1:" + other.getAddress().getPort();
    }

    private Finding find(String check) {
        return examine(BOTH).stream()
                .filter(finding -> finding.check().equals(check))
                .findFirst()
                .orElseThrow();
    }

    private Finding onlyFailure(Set<AccountRole> role) {
        List<Finding> failures =
                examine(role).stream().filter(Finding::isFailed).toList();
        assertThat(failures).hasSize(1);
        return failures.get(0);
    }

    private List<Finding> examine(Set<AccountRole> role) {
        List<Finding> findings = new ArrayList<>();
        try (Sinkwell sinkwell =
                new Sinkwell(Settings.read(new Settings.Flags(file, null), environment), Clock.systemUTC())) {
            new Doctor(sinkwell.settings(), sinkwell.warehouse(), credentials).examine(role, findings::add);
        }
        return findings;
    }

    @Test
    void theDatasetsOfSingleTablesAreCheckedToo() throws IOException {
        bigQuery.createDataset("crm", "EU");
        bigQuery.createDataset("far", "US");
        file = Files.writeString(
                folder.resolve("sinkwell.yaml"),
                "sinkwell: {tables: {a: {dataset: crm}, b: {dataset: far}, c: {dataset: fresh}, d: {dataset: '{schema}'}}}");

        assertThat(onlyFailure(BOTH).check()).isEqualTo("dataset far");
        assertThat(find("dataset crm").verdict()).isEqualTo(Finding.Verdict.OK);
        assertThat(find("dataset fresh").fix()).isEqualTo("bq mk --dataset --location=EU acme:fresh");
    }
}
