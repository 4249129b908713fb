package dev.sinkwell.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sinkwell.change.SourceTable;
import dev.sinkwell.config.Settings;
import dev.sinkwell.rig.Backend;
import dev.sinkwell.rig.Rig;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DatasetNamesTest {
    @ParameterizedTest
    @CsvSource({
        "db1/shop/public/t, db2/shop/public/t",
        "db1/shop/public/t, db1/main/public/t",
        "db1/shop/a_b/c, db1/shop/a/b_c",
        "db1/shop/public/t, db1/shop/public/T",
        "db1/shop/public/a$, db1/shop/public/a#",
        "///a.b, ///a_b"
    })
    void theSettingThatAClashNamesMovesTheNewcomerAlone(String first, String second, @TempDir Path folder) {
        SourceTable owner = source(first);
        SourceTable newcomer = source(second);
        try (Rig rig = new Rig(Backend.DUCKDB, folder)) {
            Settings before = rig.sinkwell().settings();
            Matcher advice =
                    DatasetsTest.ADVICE.matcher(new TableClash(owner, newcomer, before.table(newcomer)).describe());
            assertThat(advice.find()).isTrue();

            rig.restart(advice.group(1));

            Settings after = rig.sinkwell().settings();
            assertThat(Names.of(after, owner)).isEqualTo(Names.of(before, owner));
            assertThat(Names.of(after, newcomer).table())
                    .isNotEqualToIgnoringCase(Names.of(after, owner).table());
        }
    }

    @ParameterizedTest
    @CsvSource({"my-db, my_db", "_hidden, source_hidden", "a`.b, a__b", "'', ''"})
    void aDatasetsNameHoldsOnlyWhatBigQueryAccepts(String database, String dataset) {
        assertThat(Names.dataset("{database}", new SourceTable("", database, "", "t")))
                .isEqualTo(dataset);
    }

    @Test
    void databasesNamedInAnotherScriptKeepApart() {
        assertThat(Names.dataset("{database}", source("/商店//t")))
                .matches("[a-z]\\w+")
                .isNotEqualTo(Names.dataset("{database}", source("/顾客//t")));
    }

    @Test
    void aDatasetWithAProjectIsRefused(@TempDir Path folder) {
        try (Rig rig = new Rig(Backend.DUCKDB, folder)) {
            assertThatThrownBy(() -> rig.another("defaults: {dataset: project.raw}"))
                    .hasMessageContainingAll("sinkwell.defaults.dataset", "letters, digits and _");
        }
    }

    private static SourceTable source(String parts) {
        List<String> part = List.of(parts.split("/", -1));
        return new SourceTable(part.get(0), part.get(1), part.get(2), part.get(3));
    }
}
