package dev.sinkwell.deploy;

import dev.sinkwell.packaged.Launched;
import dev.sinkwell.value.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The resources that one run in {@code deploy/terraform/tests} made. */
public final class Rendered {
    private static final Path OUTPUT = Launched.BUILD.resolve("terraform/rendered.jsonl");

    private final String run;
    private final List<Block> resources;

    private Rendered(String run, List<Block> resources) {
        this.run = run;
        this.resources = resources;
    }

    static List<Rendered> all() throws IOException {
        List<Rendered> runs = new ArrayList<>();
        for (String text : Files.readAllLines(OUTPUT)) {
            Block line = new Block(Json.readObject(text));
            if (line.text("type").equals("test_state")) {
                runs.add(new Rendered(
                        line.text("@testrun"),
                        line.one("test_state", "values", "root_module").all("resources")));
            }
        }
        return runs;
    }

    public static Rendered by(String run) throws IOException {
        return all().stream().filter(each -> each.run.equals(run)).findFirst().orElseThrow();
    }

    List<Block> resources(String type) {
        return resources.stream()
                .filter(resource -> resource.text("type").equals("google_" + type))
                .map(resource -> resource.one("values"))
                .toList();
    }

    List<Program> programs() {
        return Stream.of(
                        resources("cloud_run_v2_service").stream().map(each -> Program.ofContainer(each, this)),
                        resources("cloud_run_v2_worker_pool").stream().map(each -> Program.ofContainer(each, this)),
                        resources("cloud_run_v2_job").stream().map(each -> Program.ofContainer(each, this)),
                        resources("cloudfunctions2_function").stream().map(each -> Program.ofFunction(each, this)))
                .flatMap(programs -> programs)
                .toList();
    }

    public Program program(String name) {
        return programs().stream()
                .filter(program -> program.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    public List<LogMetric> logMetrics() {
        return resources("logging_metric").stream().map(LogMetric::new).toList();
    }

    Block dashboard() throws IOException {
        return new Block(
                Json.readObject(resources("monitoring_dashboard").get(0).text("dashboard_json")));
    }

    /** The text of a secret's version, if the module made it. */
    Optional<String> secret(String id, String version) {
        List<String> made = resources("secret_manager_secret").stream()
                .filter(secret -> secret.text("secret_id").equals(id))
                .map(secret -> secret.text("id"))
                .toList();
        return resources("secret_manager_secret_version").stream()
                .filter(each -> made.contains(each.text("secret"))
                        && each.text("version").equals(version))
                .map(each -> each.text("secret_data"))
                .findFirst();
    }

    @Override
    public String toString() {
        return run;
    }
}
