package dev.sinkwell.entry.cli.doubts;

import static dev.sinkwell.events.Event.insert;
import static dev.sinkwell.events.Event.snapshot;
import static dev.sinkwell.events.Event.update;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sinkwell.entry.cli.Run;
import dev.sinkwell.events.Event;
import dev.sinkwell.value.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Three rows are streamed, and then a connector that lost its place takes a snapshot. */
class DoubtsCommandTest {
    @TempDir
    Path folder;

    @Test
    void aHeldRemovalIsToldEverywhereThenAcceptedAndTakenBack() throws IOException {
        Run load = load(streamed(1), streamed(2), streamed(3), last(1));
        Map<String, Object> doubt =
                Json.readObject(run("doubts", "list", "--json").out());
        String id = (String) doubt.get("id");

        assertThat(doubt)
                .containsEntry("kind", "vanished-rows")
                .containsEntry("table", "public_t")
                .containsEntry("since", "2026-03-01T00:01:40.000000Z");
        assertThat(load.status()).isZero();
        assertThat(load.err())
                .contains("warning: public_t: doubt " + id, "lacks 2 of the 3 rows", "doubts accept " + id);
        assertThat(run("maintain", "--json").out()).contains("\"open_doubts\":1", id);
        assertThat(run("status").out()).contains("public_t: doubt " + id);
        assertThat(run("verify")).satisfies(verify -> {
            assertThat(verify.status()).isEqualTo(1);
            assertThat(verify.out()).contains(id);
        });

        assertThat(run("doubts", "accept", "Public.T").out()).contains("accepted " + id, "2 deleted");
        assertThat(ids()).containsExactly("{\"id\":1}");
        assertThat(run("verify").status()).isZero();
        assertThat(run("status").out()).contains("removal " + id + ": 2 of 3 rows");

        assertThat(run("doubts", "dismiss", id, "--json").out()).contains("\"outcome\":\"dismissed\"");
        assertThat(ids()).hasSize(3);
        assertThat(run("maintain", "--full").err()).doesNotContain("doubt");
        assertThat(run("status", "--json").out()).contains("\"removals\":[]", "\"doubts\":[]");
    }

    @Test
    void aRemovalThatNeededNoConsentIsTakenBackOnlyByItsId() throws IOException {
        load(streamed(1), streamed(2), streamed(3), snapshot(100, "{'id':2}"), last(1));
        Map<?, ?> removal = (Map<?, ?>)
                ((List<?>) Json.readObject(run("status", "--json").out()).get("removals")).get(0);

        assertThat(removal.get("rows")).isEqualTo(1L);
        assertThat(run("doubts", "dismiss", "--all").out()).contains("no open doubts");
        assertThat(ids()).hasSize(2);
        run("doubts", "dismiss", (String) removal.get("id"));
        assertThat(ids()).hasSize(3);
    }

    @Test
    void aSnapshotWithADeadLetterRemovesNothingUntilThatIsReplayed() throws IOException {
        load(streamed(1), streamed(2), streamed(3));
        String strict = Files.writeString(
                        folder.resolve("strict.yaml"), "sinkwell: {defaults: {schema-changes: strict}}")
                .toString();
        Path events = Files.write(
                folder.resolve("snapshot.jsonl"),
                List.of(last(1), snapshot(100, "{'id':2,'new':1}").toString()));

        assertThat(run("load", "--config", strict, events.toString()).err())
                .contains("snapshot-dead-letters", "lacks 2 of the 3 rows", "dead-letters replay");
        assertThat(ids()).hasSize(3);

        run("dead-letters", "replay");
        assertThat(run("maintain").err()).doesNotContain("doubt");
        assertThat(ids()).containsExactlyInAnyOrder("{\"id\":1}", "{\"id\":2}");
    }

    @Test
    void aSnapshotWhoseDeadLetterHoldsNoRowIsAccepted() throws IOException {
        load(streamed(1), streamed(2), streamed(3), snapshot(100, "{'id':2}"), last(1), "{\"cut off");
        assertThat(run("doubts", "list").out()).contains("snapshot-dead-letters");

        assertThat(run("doubts", "accept", "t").out()).contains("1 deleted");
        assertThat(run("doubts", "list").out()).contains("no open doubts");
    }

    @Test
    void anotherKindIsNotAcceptedButCanBeDismissedForGood() throws IOException {
        load(streamed(1), update(500, "{'id':1}").withoutLastCommit());

        Run accept = run("doubts", "accept", "--all");
        assertThat(accept.status()).isEqualTo(2);
        assertThat(accept.err()).contains("connector-gap", "snapshot.mode=initial");
        assertThat(run("doubts", "dismiss").status()).isEqualTo(2);
        assertThat(run("doubts", "dismiss", "public_x").err()).contains("the nearest is public_t");
        assertThat(run("doubts", "list", "--table", "t").out()).contains("connector-gap", "evidence:", "cure:");

        assertThat(run("doubts", "dismiss", "t").status()).isZero();
        assertThat(load(update(600, "{'id':1}")).err()).doesNotContain("doubt");
        assertThat(run("verify").status()).isZero();
    }

    @Test
    void statusListsFoundAndNamedBoundaries() throws IOException {
        load(insert(900, "{'id':1}").at(10), update(5, "{'id':1}").at(100).offset(901));
        String named = Files.writeString(
                        folder.resolve("named.yaml"), "sinkwell: {defaults: {failovers: ['2026-04-01T00:00:00Z']}}")
                .toString();

        assertThat(run("status", "--config", named).out())
                .contains(
                        "public_t: boundary at 2026-03-01T00:01:40Z, found",
                        "public_t: boundary at 2026-04-01T00:00:00Z, named");
        assertThat(run("status", "--json", "--config", named).out())
                .contains("\"kind\":\"found\"", "\"kind\":\"named\"");
    }

    private static Event streamed(int id) {
        return insert(id, "{'id':" + id + "}");
    }

    private static String last(int id) {
        return snapshot(100, "{'id':" + id + "}").endingSnapshot();
    }

    private Run load(Object... events) throws IOException {
        Path file = Files.write(
                folder.resolve("events.jsonl"),
                Stream.of(events).map(Object::toString).toList());
        return run("load", file.toString());
    }

    private List<String> ids() {
        return run("query", "--json", "SELECT id FROM public_t").out().lines().toList();
    }

    private Run run(String... args) {
        return Run.on(folder.resolve("warehouse"), args);
    }
}
