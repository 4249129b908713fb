package dev.sinkwell.remote.google;

import com.google.api.client.http.GenericUrl;
import com.google.api.client.http.HttpResponseException;
import com.google.api.client.http.javanet.NetHttpTransport;
import dev.sinkwell.config.PubSubSettings;
import dev.sinkwell.message.schema.SchemaService;
import dev.sinkwell.remote.StoreException;
import dev.sinkwell.value.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Fetches topics' schemas over Pub/Sub's REST API, since the function builds have no Pub/Sub client. */
public final class PubSubSchemas implements SchemaService {
    private static final Duration RETRY_FOR = Duration.ofSeconds(2);

    private final URI endpoint;

    public PubSubSchemas(PubSubSettings settings) {
        endpoint = settings.endpoint();
    }

    @Override
    public Optional<Revision> get(String name) {
        try {
            return new RestCalls(RETRY_FOR)
                    .unless(Set.of(RestCalls.NOT_FOUND), "fetch the schema " + name, () -> fetch(name));
        } catch (StoreException e) {
            boolean denied = e.getCause() instanceof HttpResponseException answer && answer.getStatusCode() == 403;
            throw new UncheckedIOException(
                    e.getMessage()
                            + (denied
                                    ? "; grant pubsub.schemas.get (roles/pubsub.viewer) in the schema's project"
                                    : ""),
                    new IOException(e));
        }
    }

    private Revision fetch(String name) throws IOException {
        GenericUrl url = new GenericUrl(endpoint).set("view", "FULL");
        url.setPathParts(List.of(("/v1/" + name).split("/", -1)));
        Map<String, Object> schema = Json.readObject(new NetHttpTransport()
                .createRequestFactory(GoogleAccess.requests(endpoint))
                .buildGetRequest(url)
                .execute()
                .parseAsString());
        if (schema.get("type") instanceof String type && schema.get("definition") instanceof String definition) {
            return new Revision(Objects.toString(schema.get("revisionId"), ""), type, definition);
        }
        throw new IOException("the reply holds no schema; check pubsub.endpoint");
    }
}
