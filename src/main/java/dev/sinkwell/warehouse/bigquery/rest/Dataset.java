package dev.sinkwell.warehouse.bigquery.rest;

import com.google.api.client.http.javanet.NetHttpTransport;
import com.google.api.client.json.gson.GsonFactory;
import com.google.api.services.bigquery.Bigquery;
import com.google.api.services.bigquery.model.DatasetReference;
import com.google.common.base.Suppliers;
import dev.sinkwell.config.BigQuerySettings;
import dev.sinkwell.config.read.SettingsException;
import dev.sinkwell.remote.StoreException;
import dev.sinkwell.remote.google.GoogleAccess;
import dev.sinkwell.remote.google.RestCalls;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The dataset and the way to call its API. It is created when its location is first needed. */
public final class Dataset {
    public final Bigquery api;
    final RestCalls calls;

    public final String name;

    private final Supplier<String> project;
    private final @Nullable String wantedLocation;
    private volatile @Nullable String location;

    public Dataset(BigQuerySettings settings) {
        this.api = new Bigquery.Builder(
                        new NetHttpTransport(),
                        GsonFactory.getDefaultInstance(),
                        GoogleAccess.requests(settings.endpoint()))
                .setRootUrl(settings.endpoint().toString())
                .setApplicationName("sinkwell")
                .build();
        this.calls = new RestCalls(settings.retryFor());
        this.project = Suppliers.memoize(() -> project(settings));
        this.name = settings.dataset();
        this.wantedLocation = settings.location();
    }

    public String project() {
        return project.get();
    }

    private static String project(BigQuerySettings settings) {
        String project = settings.project();
        if (project == null && !GoogleAccess.isEmulator(settings.endpoint())) {
            project = GoogleAccess.defaultProject();
        }
        if (project == null) {
            throw new SettingsException("sinkwell.bigquery.project (SINKWELL_BIGQUERY_PROJECT) is not set, and no"
                    + " credentials name one; it accepts a Google Cloud project id");
        }
        return project;
    }

    /** Where jobs must run. */
    String location() {
        String known = location;
        return known == null ? createIfMissing() : known;
    }

    /** Another dataset is made beside this one, since a job reads only datasets of one location. */
    void createIfMissing(String dataset) {
        if (dataset.equals(name)) {
            createIfMissing();
            return;
        }
        String beside = location();
        String found;
        try {
            found = readOrCreate(dataset, beside);
        } catch (StoreException e) {
            throw RestCalls.isDenial(e)
                    ? new StoreException(
                            e.getMessage() + "; make it and grant it like " + name
                                    + ", which the module does for those in its variable datasets",
                            e.getCause())
                    : e;
        }
        if (!found.equalsIgnoreCase(beside)) {
            throw new SettingsException("dataset " + dataset + " is in " + found + ", but must be in " + beside
                    + " like " + name + "; have the setting dataset name another");
        }
    }

    private String createIfMissing() {
        String found = readOrCreate(name, wantedLocation);
        if (location == null && wantedLocation != null && !wantedLocation.equalsIgnoreCase(found)) {
            throw new SettingsException("sinkwell.bigquery.location is " + wantedLocation + ", but dataset " + name
                    + " is in " + found + " and cannot be moved; it accepts " + found + ", or name another dataset");
        }
        location = found;
        return found;
    }

    /** Returns the location. */
    private String readOrCreate(String dataset, @Nullable String where) {
        RestCalls.Call<String> read =
                () -> api.datasets().get(project(), dataset).execute().getLocation();
        var wanted = new com.google.api.services.bigquery.model.Dataset()
                .setDatasetReference(
                        new DatasetReference().setProjectId(project()).setDatasetId(dataset))
                .setLocation(where);
        return calls.unless(Set.of(RestCalls.NOT_FOUND), "read dataset " + dataset, read)
                .or(() -> calls.unless(
                        Set.of(RestCalls.EXISTS),
                        "create dataset " + dataset,
                        () -> api.datasets().insert(project(), wanted).execute().getLocation()))
                .orElseGet(() -> calls.get("read dataset " + dataset, read));
    }
}
