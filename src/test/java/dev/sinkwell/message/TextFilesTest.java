package dev.sinkwell.message;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sinkwell.change.Origin;
import dev.sinkwell.format.Decoded;
import dev.sinkwell.limit.Limit;
import dev.sinkwell.message.model.Excerpt;
import dev.sinkwell.message.model.Message;
import dev.sinkwell.message.model.Slice;
import dev.sinkwell.value.NoValue;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TextFilesTest {
    @ParameterizedTest
    @ValueSource(strings = {"[{'id':0,", "[{'id':'x", "[{'id':0", "[{"})
    void aDamagedLineThatOpensAnArrayCostsOnlyItself(String damaged) {
        Decoded decoded = Decoded.of("{'id':1}", damaged, "{'id':2}", "a,b,c", "{'id':3}");
        assertThat(decoded.ids()).containsExactly(1L, 2L, 3L);
        assertThat(decoded.letters).extracting(letter -> letter.place().line()).containsExactly(2L, 4L);
    }

    @Test
    void aRepeatedSchemaLeavesLinesAndBrokenRecordsAsTheyAre() {
        for (String gap : List.of("", "\n  ")) {
            String start = "{'schema':{'type':'struct'," + gap + "'fields':[{'field':'id','type':'int32'}]},'payload':";
            int lines = gap.isEmpty() ? 1 : 2;

            Decoded decoded =
                    Decoded.of(start + "{'id':1}}", start + "{'id':2}}", start + "{'id':", start + "{'id':4}}");

            assertThat(decoded.ids()).containsExactly(1L, 2L, 4L);
            assertThat(decoded.letters).hasSize(1);
            assertThat(decoded.changes.get(2).origin().line()).isEqualTo(3L * lines + 1);
        }
    }

    @Test
    void anArrayOnOneLineThatIsCutOffBetweenItemsIsNoticed() {
        Decoded decoded = Decoded.of("[{'id':1},{'id':2}", "{'id':3}");
        assertThat(decoded.ids()).containsExactly(1L, 2L, 3L);
        assertThat(decoded.letters).extracting(letter -> letter.place().line()).containsExactly(1L);
    }

    @Test
    void anExcerptKeepsItsPlace() {
        Message.Body body = new Excerpt(Slice.of("{}"), 9, 4);
        assertThat(Decoded.of(Decoded.decoder(Map.of()), new Message(body, Map.of(), null, Decoded.FILE))
                        .only()
                        .origin())
                .isEqualTo(new Origin(Decoded.FILE, 9, 4));
    }

    @Test
    void aDamagedFirstItemDoesNotEndItsArray() {
        Decoded decoded = Decoded.of("[{'id':'x,", "{'id':1},", "{'id':2}]");
        assertThat(decoded.ids()).containsExactly(1L, 2L);
        assertThat(decoded.causes).hasSize(1);
    }

    private static final String TWO = Decoded.json("{'id':1,'name':'Zoë 🙂'}\n{'id':2,'name':'}\\\"{'}\n");

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'id':1}\n{'id':2}",
                "{'id':1}\r\n\r\n  \r\n{'id':2}\r\n",
                "{'id':1}\r{'id':2}\r",
                "{'id':1}{'id':2}",
                "{'id':1} {'id':2}\t\n",
                "[{'id':1},{'id':2}]",
                "[\n  {\n    'id': 1\n  },\n  {\n    'id': 2\n  }\n]\n",
                "{\n\t'id': 1\n}\n{\n'id': 2\n}",
                "[{'id':1}]\n[]\n[{'id':2}]",
                "\uFEFF{'id':1}\n\uFEFF{'id':2}"
            })
    void findsRecordsHoweverTheyAreLaidOut(String text) {
        Decoded decoded = Decoded.of(text);
        assertThat(decoded.causes).isEmpty();
        assertThat(decoded.ids()).containsExactly(1L, 2L);
    }

    @ParameterizedTest
    @CsvSource({
        "UTF-8,true",
        "UTF-16LE,true",
        "UTF-16BE,true",
        "UTF-16LE,false",
        "UTF-16BE,false",
        "UTF-32LE,true",
        "UTF-32BE,true"
    })
    void readsEachUnicodeEncoding(String charset, boolean marked) {
        Decoded decoded = Decoded.of(((marked ? "\uFEFF" : "") + TWO).getBytes(Charset.forName(charset)));
        assertThat(decoded.causes).isEmpty();
        assertThat(decoded.changes)
                .extracting(change -> change.row().get("name"))
                .containsExactly("Zoë 🙂", "}\"{");
    }

    @Test
    void setsAsideUtf16ThatIsCutOff() {
        byte[] whole = TWO.getBytes(UTF_16);
        assertThat(Decoded.of(Arrays.copyOf(whole, whole.length - 1)).refusal()).contains("UTF-16");
    }

    @ParameterizedTest
    @ValueSource(strings = {"e9", "c080", "e08080", "eda080", "f4908080", "e282", "80"})
    void neverAltersBytesThatAreNotUtf8(String hex) {
        String bad = new String(HexFormat.of().parseHex(hex), ISO_8859_1);
        Decoded decoded =
                Decoded.of(Decoded.json("{'id':1,'s':'" + bad + "'}\n{'id':2}").getBytes(ISO_8859_1));
        assertThat(decoded.refusal()).contains("not valid UTF-8: byte 14");
        assertThat(decoded.ids()).containsExactly(2L);
    }

    @Test
    void keepsHalfASurrogatePairAsUnfit() {
        assertThat(Decoded.of("{'s':'a\\ud800'}").only().row().get("s")).isInstanceOf(NoValue.Unfit.class);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'id':9,'text':'cut",
                "{'id':9,",
                "[INFO] started",
                "42",
                "{'id':9} trailing",
                "{'id':}",
                "INFO\tstarted",
                "{'id':9}|{'id':9}"
            })
    void aBadLineTakesNoNeighbourWithIt(String bad) throws IOException {
        Decoded decoded = Decoded.of("{'id':1}", bad, "{'id':2}");
        assertThat(decoded.ids()).containsExactly(1L, 2L);
        assertThat(decoded.refusal()).startsWith("unreadable");
        assertThat(decoded.letters.get(0).place().line()).isEqualTo(2);
        assertThat(decoded.letters.get(0).bytes().open().readAllBytes()).isEqualTo(Decoded.bytes(bad));
    }

    @Test
    void reportsAnArrayThatIsCutOff() {
        Decoded decoded = Decoded.of("[{'id':1},");
        assertThat(decoded.ids()).containsExactly(1L);
        assertThat(decoded.refusal()).contains("cut off");
    }

    @Test
    void readsRecordsAcrossItsBuffers() {
        Decoded decoded = Decoded.of(IntStream.range(0, 300)
                .mapToObj(i -> "{'id':" + i + ",'text':'" + "é".repeat(i * 20) + "'}")
                .toArray(String[]::new));
        assertThat(decoded.changes)
                .hasSize(300)
                .allSatisfy(change -> assertThat((String) change.row().get("text"))
                        .hasSize((int) change.origin().index() * 20));
    }

    @ParameterizedTest
    @ValueSource(strings = {"{'id':1}\n%s\n{'id':2}", "[{'id':1},%s,{'id':2}]", "[{'id':1},\n%s,\n{'id':2}]"})
    void aRecordThatIsTooLargeIsSetAsideWholeAndAlone(String file) throws IOException {
        String large = "{'s':'" + "x".repeat(Limit.RECORD.most() + (5 << 20)) + "'}";
        Decoded decoded = Decoded.of(file.formatted(large));
        assertThat(decoded.ids()).containsExactly(1L, 2L);
        assertThat(decoded.refusal()).startsWith("too-large");
        try (InputStream kept = decoded.letters.get(0).bytes().open()) {
            assertThat(Arrays.equals(kept.readAllBytes(), Decoded.bytes(large))).isTrue();
        }
    }

    @Test
    void unzipsGzipAndReportsItCutOff() throws IOException {
        ByteArrayOutputStream zipped = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(zipped)) {
            out.write(TWO.getBytes(UTF_16));
        }
        assertThat(Decoded.of(zipped.toByteArray()).ids()).containsExactly(1L, 2L);
        for (int length : new int[] {5, zipped.size() - 12}) {
            assertThat(Decoded.of(Arrays.copyOf(zipped.toByteArray(), length)).refusal())
                    .contains("gzip");
        }
    }

    @Test
    void namesAKindOfFileThatItDoesNotRead() {
        assertThat(Decoded.of("PAR1", "more", "lines").refusal()).contains("Parquet");
    }

    @Test
    void anEmptyFileHasNoRecords() {
        Decoded.of("").assertSkipped(0);
    }
}
