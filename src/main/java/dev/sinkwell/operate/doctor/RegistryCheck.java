package dev.sinkwell.operate.doctor;

import dev.sinkwell.config.SourceSettings;
import dev.sinkwell.message.registry.SchemaRegistry;
import java.io.IOException;

/** That the schema registry answers, takes the credentials, and is one. */
final class RegistryCheck {
    private RegistryCheck() {}

    static Finding of(SourceSettings.Registry registry) {
        String address = "export SINKWELL_SCHEMA_REGISTRY_URL=URL";
        String url = registry.toString();
        try {
            SchemaRegistry.Status status = SchemaRegistry.status(registry);
            if (status.code() == 401 || status.code() == 403) {
                return Finding.failed(
                        "registry",
                        url + " refuses " + (registry.authorization() == null ? "a call without" : "the")
                                + " credentials",
                        "export SINKWELL_SCHEMA_REGISTRY_USER=USER SINKWELL_SCHEMA_REGISTRY_PASSWORD=PASSWORD");
            }
            return status.isRegistry()
                    ? Finding.ok("registry", url)
                    : Finding.failed(
                            "registry",
                            url + " answers " + status.code()
                                    + ", and not as a registry of schemas (Apicurio's address ends in /apis/ccompat/v7)",
                            address);
        } catch (IOException e) {
            return Finding.failed("registry", url + " does not answer: " + e, address);
        }
    }
}
