package dev.sinkwell.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sinkwell.loopback.LoopbackBigQuery;
import dev.sinkwell.packaged.Launched;
import dev.sinkwell.value.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A service, worker pool, job or function as Terraform sets it up. A secret that the module did not make holds its own name. */
public record Program(String name, String command, Map<String, String> environment, Mount settings) {

    /** A version of a secret, as a file. */
    record Mount(String path, String secret, String version) {}

    static Program ofContainer(Block resource, Rendered rendered) {
        // A job's template holds that of its tasks.
        Block template =
                resource.one("template").all("template").stream().findFirst().orElse(resource.one("template"));
        Block container = template.one("containers");
        Map<String, String> environment = new TreeMap<>();
        for (Block variable : container.all("env")) {
            environment.put(
                    variable.text("name"),
                    variable.all("value_source").isEmpty()
                            ? variable.text("value")
                            : secret(variable.one("value_source", "secret_key_ref"), rendered));
        }
        Block volume = template.one("volumes");
        Block mount = container.one("volume_mounts");
        assertThat(mount.text("name")).isEqualTo(volume.text("name"));
        return new Program(
                resource.text("name"),
                String.join(" ", container.texts("args")),
                environment,
                mount(mount, volume.one("secret"), "items"));
    }

    /** A function is given the same settings as a service, so {@code serve} stands for it. */
    static Program ofFunction(Block resource, Rendered rendered) {
        Block service = resource.one("service_config");
        Map<String, String> environment = service.map("environment_variables");
        service.all("secret_environment_variables")
                .forEach(each -> environment.put(each.text("key"), secret(each, rendered)));
        Block volume = service.one("secret_volumes");
        return new Program(resource.text("name"), "serve", environment, mount(volume, volume, "versions"));
    }

    private static String secret(Block reference, Rendered rendered) {
        return rendered.secret(reference.text("secret"), reference.text("version"))
                .orElse(reference.text("secret"));
    }

    private static Mount mount(Block place, Block secret, String files) {
        Block file = secret.one(files);
        return new Mount(
                place.text("mount_path") + "/" + file.text("path"), secret.text("secret"), file.text("version"));
    }

    /** Its variables, with the settings file put in a folder of the test's. */
    Map<String, String> environmentIn(Path folder, Rendered rendered) throws IOException {
        assertThat(environment).containsEntry("SINKWELL_CONFIG", settings.path());
        Path file = Files.writeString(
                folder.resolve("mounted.yaml"),
                rendered.secret(settings.secret(), settings.version()).orElseThrow());
        Map<String, String> moved = new TreeMap<>(environment);
        moved.put("SINKWELL_CONFIG", file.toString());
        return moved;
    }

    /** Starts it with only the addresses of Google's services changed, and then {@code more}. */
    Launched launch(
            Path folder, Rendered rendered, LoopbackBigQuery bigQuery, Map<String, String> more, String... options)
            throws IOException {
        Map<String, String> variables = environmentIn(folder, rendered);
        variables.put("SINKWELL_BIGQUERY_ENDPOINT", bigQuery.restEndpoint());
        variables.put("SINKWELL_BIGQUERY_WRITE_ENDPOINT", bigQuery.writeEndpoint());
        variables.put("SINKWELL_STORAGE_ENDPOINT", bigQuery.restEndpoint());
        variables.putAll(more);
        List<String> arguments = new ArrayList<>(List.of("-jar", Launched.APPLICATION));
        arguments.addAll(List.of((command.endsWith("--json") ? command : command + " --json").split(" ", -1)));
        arguments.addAll(List.of(options));
        return new Launched(folder, variables, arguments.toArray(String[]::new));
    }

    /** The entry that Cloud Logging makes of one of its lines, by the paths that a filter uses. */
    public Map<String, Object> logEntry(String line) throws IOException {
        Map<String, Object> entry = new HashMap<>();
        entry.put("resource.type", resourceType());
        entry.put(
                "resource.labels."
                        + resourceType().substring("cloud_run_".length()).replace("revision", "service") + "_name",
                name);
        Json.readObject(line).forEach((field, value) -> entry.put("jsonPayload." + field, value));
        return entry;
    }

    String resourceType() {
        return command.equals("serve")
                ? "cloud_run_revision"
                : command.startsWith("sync") ? "cloud_run_job" : "cloud_run_worker_pool";
    }

    @Override
    public String toString() {
        return name;
    }
}
