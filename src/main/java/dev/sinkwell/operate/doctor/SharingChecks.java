package dev.sinkwell.operate.doctor;

import static java.util.Objects.requireNonNullElse;

import com.google.api.client.http.javanet.NetHttpTransport;
import com.google.api.client.json.gson.GsonFactory;
import com.google.api.services.bigquery.Bigquery;
import com.google.api.services.bigquery.model.Dataset;
import com.google.api.services.bigquery.model.TableFieldSchema;
import com.google.api.services.bigquery.model.TableList;
import com.google.api.services.bigquery.model.TableSchema;
import dev.sinkwell.config.BigQuerySettings;
import dev.sinkwell.remote.google.GoogleAccess;
import dev.sinkwell.remote.google.RestResponse;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What maintenance needs once users have authorized a view, or put a policy tag on a column. */
final class SharingChecks {
    private static final String VIEWS = "authorized views";
    private static final String TAGS = "policy tags";

    private final Bigquery api;
    private final String project;
    private final String dataset;
    private final String member;

    SharingChecks(BigQuerySettings settings, DatasetCommands place, String member) {
        api = new Bigquery.Builder(
                        new NetHttpTransport(),
                        GsonFactory.getDefaultInstance(),
                        GoogleAccess.requests(settings.endpoint()))
                .setRootUrl(settings.endpoint().toString())
                .setApplicationName("sinkwell")
                .build();
        this.project = place.project();
        this.dataset = place.dataset();
        this.member = member;
    }

    void run(Consumer<Finding> findings) {
        List<String> views = new ArrayList<>();
        RestResponse read = RestResponse.to(() -> views.addAll(authorizedViews()));
        if (!read.isOk()) {
            findings.accept(Finding.unknown(VIEWS, read.message()));
        } else if (!views.isEmpty()) {
            findings.accept(mayUpdate(String.join(", ", views)));
        }
        Map<String, String> tags = new TreeMap<>();
        RestResponse listed = RestResponse.to(() -> {
            tags.putAll(taggedTables());
            return tags;
        });
        if (!listed.isOk()) {
            findings.accept(Finding.unknown(TAGS, listed.message()));
        }
        tags.forEach((table, tag) -> findings.accept(mayRead(table, tag)));
    }

    private List<String> authorizedViews() throws IOException {
        return each(api.datasets().get(project, dataset).execute().getAccess())
                .map(Dataset.Access::getView)
                .filter(Objects::nonNull)
                .filter(view -> project.equals(view.getProjectId()) && dataset.equals(view.getDatasetId()))
                .map(view -> view.getTableId())
                .toList();
    }

    /** An empty patch of a version that never was changes nothing, and IAM is asked first. */
    private Finding mayUpdate(String views) {
        RestResponse answer = RestResponse.to(() -> {
            Bigquery.Datasets.Patch patch = api.datasets().patch(project, dataset, new Dataset());
            patch.getRequestHeaders().setIfMatch("never");
            return patch.execute();
        });
        if (answer.isDenied()) {
            return Finding.failed(
                    VIEWS,
                    "changing " + views + " takes bigquery.datasets.update; with the module, set authorized_views",
                    new DatasetCommands(project, dataset).grant("dataOwner", member));
        }
        return answer.isOk() || answer.status() == 412
                ? Finding.ok(VIEWS, views + " may be changed")
                : Finding.unknown(VIEWS, answer.message());
    }

    /** Each table that has tags, with their names. */
    private Map<String, String> taggedTables() throws IOException {
        Map<String, String> tagged = new TreeMap<>();
        String token = null;
        do {
            TableList page =
                    api.tables().list(project, dataset).setPageToken(token).execute();
            for (TableList.Tables table : each(page.getTables()).toList()) {
                String name = table.getTableReference().getTableId();
                List<String> tags = "VIEW".equals(table.getType()) ? List.of() : tagsOf(name);
                if (!tags.isEmpty()) {
                    tagged.put(name, String.join(", ", tags));
                }
            }
            token = page.getNextPageToken();
        } while (token != null);
        return tagged;
    }

    private List<String> tagsOf(String table) throws IOException {
        TableSchema schema = api.tables().get(project, dataset, table).execute().getSchema();
        return schema == null ? List.of() : tags(schema.getFields()).distinct().toList();
    }

    private static Stream<String> tags(@Nullable List<TableFieldSchema> fields) {
        return each(fields)
                .flatMap(field -> Stream.concat(
                        Stream.ofNullable(field.getPolicyTags()).flatMap(tags -> each(tags.getNames())),
                        tags(field.getFields())));
    }

    /** A merge reads every column, as this does. */
    private Finding mayRead(String table, String tags) {
        RestResponse answer = RestResponse.to(() ->
                api.tabledata().list(project, dataset, table).setMaxResults(1L).execute());
        if (answer.isDenied()) {
            return Finding.failed(
                    TAGS,
                    "not every column of " + table + " may be read, so its merges fail; its tags, for the module's"
                            + " policy_tags, are " + tags,
                    "gcloud data-catalog taxonomies policy-tags add-iam-policy-binding POLICY_TAG --member=" + member
                            + " --role=roles/datacatalog.categoryFineGrainedReader");
        }
        return answer.isOk()
                ? Finding.ok(TAGS, "every column of " + table + " may be read")
                : Finding.unknown(TAGS, table + ": " + answer.message());
    }

    /** Google leaves an empty list out. */
    private static <T> Stream<T> each(@Nullable List<T> items) {
        return requireNonNullElse(items, List.<T>of()).stream();
    }
}
