package dev.sinkwell.entry.cli.erase;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sinkwell.entry.cli.Run;
import dev.sinkwell.entry.cli.common.ExitStatus;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EraseCommandTest {
    @TempDir
    Path folder;

    @Test
    void itShowsWhatWillGoAndErasesOnlyOnYes() throws IOException {
        load(3);

        Run declined = answering("no", "erase", "people", "--key", "{\"id\":2}");
        assertThat(declined.status()).isEqualTo(ExitStatus.WRONG_USAGE);
        assertThat(declined.out()).containsPattern("people__changes +1").contains("Go on?");
        assertThat(count()).contains("\"n\":3");

        Run agreed = answering("Yes", "erase", "people", "--key", "{\"id\":2}");
        assertThat(agreed.status()).isZero();
        assertThat(agreed.out()).containsPattern("Pub/Sub retains: until \\d{4}-\\d\\d-\\d\\d");
        assertThat(count()).contains("\"n\":2");
    }

    @Test
    void aSpreadsheetsFileOfManyKeysIsErasedAndStaysOut() throws IOException {
        load(30_000);
        Path keys = Files.writeString(
                folder.resolve("keys.csv"),
                IntStream.rangeClosed(2, 30_000)
                        .mapToObj(id -> "asked;" + id + "\r\n")
                        .collect(Collectors.joining("", "\uFEFFRequests of March\r\n\r\nWhy;ID\r\n", ";\r\n")));

        Run erased = run("erase", "people", "--keys", keys.toString(), "--yes", "--json");

        assertThat(erased.out()).contains("\"done\":true", "\"people\":29999");
        load(30_000);
        assertThat(count()).contains("\"n\":1");
    }

    @Test
    void aFileWithoutTheKeysColumnNamesIt() throws IOException {
        load(1);

        Run refused = run(
                "erase",
                "people",
                "--keys",
                Files.writeString(folder.resolve("keys.csv"), "1\n").toString(),
                "--yes");

        assertThat(refused.status()).isNotZero();
        assertThat(refused.err()).contains("the file of keys", "there is no column \"id\"");
        assertThat(count()).contains("\"n\":1");
    }

    private void load(int rows) throws IOException {
        Path file = Files.write(
                folder.resolve("people.jsonl"),
                IntStream.rangeClosed(1, rows)
                        .mapToObj(id -> "{\"id\":" + id + "}")
                        .toList());
        assertThat(run("load", file.toString(), "--key", "id").status()).isZero();
    }

    private String count() {
        return run("query", "--json", "SELECT COUNT(*) AS n FROM people").out();
    }

    private Run answering(String answer, String... args) {
        InputStream in = System.in;
        System.setIn(new ByteArrayInputStream((answer + "\n").getBytes(StandardCharsets.UTF_8)));
        try {
            return run(args);
        } finally {
            System.setIn(in);
        }
    }

    private Run run(String... args) {
        return Run.on(folder.resolve("warehouse"), args);
    }
}
