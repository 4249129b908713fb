package dev.sinkwell.operate.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.api.client.http.javanet.NetHttpTransport;
import com.google.api.client.json.gson.GsonFactory;
import com.google.api.services.bigquery.Bigquery;
import com.google.api.services.bigquery.model.Dataset;
import com.google.api.services.bigquery.model.DatasetReference;
import com.google.api.services.bigquery.model.Table;
import com.google.api.services.bigquery.model.TableFieldSchema;
import com.google.api.services.bigquery.model.TableReference;
import com.google.api.services.bigquery.model.TableSchema;
import dev.sinkwell.config.Settings;
import dev.sinkwell.events.Pushes;
import dev.sinkwell.loopback.LoopbackBigQuery;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The permissions that only some datasets take: those for exports, authorized views and policy tags. */
class MaintenancePermissionsTest {
    private static final String TAG = "projects/acme/locations/eu/taxonomies/1/policyTags/2";

    private final LoopbackBigQuery bigQuery = LoopbackBigQuery.start();
    private final Map<String, String> environment = new HashMap<>(Pushes.environmentFor(bigQuery));
    private final Bigquery api = new Bigquery.Builder(new NetHttpTransport(), GsonFactory.getDefaultInstance(), null)
            .setRootUrl(bigQuery.restEndpoint())
            .setApplicationName("test")
            .build();

    @AfterEach
    void stop() {
        bigQuery.close();
    }

    @Test
    void exportsTakeTheirOwnPermissionOnTheTables() {
        bigQuery.createDataset("cdc", "EU");
        bigQuery.query("CREATE TABLE cdc.t (id INT64)");
        bigQuery.access().deny("bigquery.tables.export");
        assertThat(findings("bigquery.tables.export")).isEmpty();

        environment.put("SINKWELL_BACKUP_EXPORT_BUCKET", "copies");

        assertThat(findings("bigquery.tables.export")).singleElement().satisfies(finding -> {
            assertThat(finding.verdict()).isEqualTo(Finding.Verdict.FAILED);
            assertThat(finding.fix()).contains("`roles/bigquery.dataEditor` ON SCHEMA `acme.cdc`");
        });
    }

    @ParameterizedTest
    @CsvSource({"412, conditionNotMet, OK", "403, accessDenied, FAILED"})
    void anAuthorizedViewTakesTheRightToUpdateTheDataset(int status, String reason, Finding.Verdict verdict)
            throws IOException {
        createDatasetThatAuthorizes("cdc");
        bigQuery.faults().failRest("PATCH .*/datasets/cdc$", 1, status, reason);

        assertThat(findings("authorized views")).singleElement().satisfies(finding -> {
            assertThat(finding.verdict()).isEqualTo(verdict);
            assertThat(finding.detail()).contains("t__latest");
        });
    }

    @Test
    void anotherDatasetsAuthorizedViewTakesNothing() throws IOException {
        createDatasetThatAuthorizes("reports");

        assertThat(findings("authorized views")).isEmpty();
    }

    @Test
    void aTaggedColumnMustBeReadableAlsoInsideAStruct() throws IOException {
        bigQuery.createDataset("cdc", "EU");
        for (String plain : List.of("a", "b", "c", "d")) {
            bigQuery.query("CREATE TABLE cdc." + plain + " (id INT64)");
        }
        TableFieldSchema email = new TableFieldSchema()
                .setName("email")
                .setType("STRING")
                .setPolicyTags(new TableFieldSchema.PolicyTags().setNames(List.of(TAG)));
        TableFieldSchema contact =
                new TableFieldSchema().setName("contact").setType("RECORD").setFields(List.of(email));
        Table people = new Table()
                .setTableReference(new TableReference().setTableId("people"))
                .setSchema(new TableSchema().setFields(List.of(contact)));
        api.tables().insert("acme", "cdc", people).execute();
        assertThat(findings("policy tags")).extracting(Finding::verdict).containsExactly(Finding.Verdict.OK);

        bigQuery.faults().failRest("/people/data", 1, 403, "accessDenied");

        assertThat(findings("policy tags")).singleElement().satisfies(finding -> {
            assertThat(finding.verdict()).isEqualTo(Finding.Verdict.FAILED);
            assertThat(finding.detail()).contains("people", TAG);
            assertThat(finding.fix()).endsWith("--role=roles/datacatalog.categoryFineGrainedReader");
        });
    }

    private void createDatasetThatAuthorizes(String datasetOfTheView) throws IOException {
        TableReference view = new TableReference()
                .setProjectId("acme")
                .setDatasetId(datasetOfTheView)
                .setTableId("t__latest");
        Dataset dataset = new Dataset()
                .setDatasetReference(new DatasetReference().setDatasetId("cdc"))
                .setAccess(List.of(
                        new Dataset.Access().setSpecialGroup("projectOwners"), new Dataset.Access().setView(view)));
        api.datasets().insert("acme", dataset).execute();
    }

    private List<Finding> findings(String check) {
        List<Finding> findings = new ArrayList<>();
        new BigQueryChecks(Settings.read(Settings.Flags.NONE, environment), List::of, "user:EMAIL", findings::add)
                .run(Set.of(AccountRole.MAINTENANCE));
        return findings.stream().filter(each -> each.check().equals(check)).toList();
    }
}
