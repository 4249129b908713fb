package dev.sinkwell.remote.google;

import static java.util.Objects.requireNonNullElse;

import com.google.api.client.http.InputStreamContent;
import com.google.api.client.http.javanet.NetHttpTransport;
import com.google.api.client.json.gson.GsonFactory;
import com.google.api.services.storage.Storage;
import com.google.api.services.storage.model.Objects;
import com.google.api.services.storage.model.StorageObject;
import com.google.common.base.Strings;
import dev.sinkwell.message.model.Message;
import dev.sinkwell.remote.StoreException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Creates, lists, reads and deletes Cloud Storage objects. A call that keeps failing ends in a {@link StoreException}.
 * It uses Google's generated client, since {@code google-cloud-storage} would add a thousand classes to a cold start.
 */
public final class CloudStorage {
    private final URI endpoint;
    private final RestCalls calls;
    private @Nullable Storage api;

    /** One generation of an object. Its bytes come as they are stored: still gzipped, if that is their encoding. */
    public record Stored(long generation, Message.Body bytes) {}

    public CloudStorage(URI endpoint, Duration retryFor) {
        this.endpoint = endpoint;
        this.calls = new RestCalls(retryFor);
    }

    public static String address(String bucket, String name) {
        return "gs://" + bucket + "/" + name;
    }

    /** Stores an object unless there is one of that name. {@code what} completes "could not ...". */
    public void create(String what, String bucket, String name, Message.Body content) {
        calls.unless(Set.of(RestCalls.STALE), what, () -> upload(bucket, name, content, 0L));
    }

    /** Stores an object in place of any of that name. */
    public void overwrite(String what, String bucket, String name, Message.Body content) {
        calls.get(what, () -> upload(bucket, name, content, null));
    }

    /** Replaces that generation of an object, where 0 stands for none. Returns the new one, or nothing if another writer came first. */
    public Optional<Long> replace(String what, String bucket, String name, Message.Body content, long generation) {
        return calls.unless(Set.of(RestCalls.STALE), what, () -> upload(bucket, name, content, generation))
                .map(StorageObject::getGeneration);
    }

    /** The names that start with the prefix, in order. A page is fetched when the one before it is used up. */
    public Stream<String> list(String bucket, String prefix) {
        return Stream.iterate(
                        Optional.of(page(bucket, prefix, null)),
                        Optional::isPresent,
                        last -> last.map(page -> Strings.emptyToNull(page.getNextPageToken()))
                                .map(token -> page(bucket, prefix, token)))
                .map(Optional::orElseThrow)
                .flatMap(page -> requireNonNullElse(page.getItems(), List.<StorageObject>of()).stream())
                .map(StorageObject::getName);
    }

    /** Which of these the caller may do in the bucket. Asking takes no permission itself. */
    public GrantedPermissions granted(String bucket, List<String> permissions) {
        return GrantedPermissions.by(() -> api().buckets()
                .testIamPermissions(bucket, permissions)
                .execute()
                .getPermissions());
    }

    /** Returns once there is no such object. */
    public void delete(String bucket, String name) {
        calls.unless(Set.of(RestCalls.NOT_FOUND), "delete " + address(bucket, name), () -> {
            api().objects().delete(bucket, name).execute();
            return name;
        });
    }

    /** That generation of the object, or its newest where none is given; nothing if it is gone. */
    public Optional<Stored> find(String bucket, String name, @Nullable Long generation) {
        String what = "read " + address(bucket, name);
        return calls.unless(
                        Set.of(RestCalls.NOT_FOUND),
                        what,
                        () -> get(bucket, name, generation).execute())
                .map(object -> new Stored(
                        object.getGeneration(), () -> calls.get(what, () -> download(bucket, name, object))));
    }

    private Objects page(String bucket, String prefix, @Nullable String token) {
        return calls.get(
                "list " + address(bucket, prefix),
                () -> api().objects()
                        .list(bucket)
                        .setPrefix(prefix)
                        .setPageToken(token)
                        .setFields("items(name),nextPageToken")
                        .execute());
    }

    private InputStream download(String bucket, String name, StorageObject object) throws IOException {
        Storage.Objects.Get get = get(bucket, name, object.getGeneration());
        // Unzipped by the service or the client, the bytes could not be counted against the object's size.
        get.setReturnRawInputStream(true);
        get.getRequestHeaders().setAcceptEncoding("gzip");
        return new Download(get.executeMediaAsInputStream(), object.getSize().longValueExact());
    }

    private Storage.Objects.Get get(String bucket, String name, @Nullable Long generation) throws IOException {
        return api().objects().get(bucket, name).setGeneration(generation);
    }

    private StorageObject upload(String bucket, String name, Message.Body body, @Nullable Long ifGeneration)
            throws IOException {
        try (InputStream content = body.open()) {
            Storage.Objects.Insert insert = api().objects()
                    .insert(
                            bucket,
                            new StorageObject().setName(name),
                            new InputStreamContent("application/octet-stream", content))
                    .setIfGenerationMatch(ifGeneration);
            insert.setDisableGZipContent(true);
            insert.getMediaHttpUploader().setDirectUploadEnabled(true).setDisableGZipContent(true);
            return insert.execute();
        }
    }

    /** Built on first use, since most instances never need it. */
    private synchronized Storage api() {
        if (api == null) {
            api = new Storage.Builder(
                            new NetHttpTransport(), GsonFactory.getDefaultInstance(), GoogleAccess.requests(endpoint))
                    .setRootUrl(endpoint.toString())
                    .setApplicationName("sinkwell")
                    .build();
        }
        return api;
    }
}
