package dev.sinkwell.message;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sinkwell.change.Change;
import dev.sinkwell.format.Decoded;
import dev.sinkwell.limit.Limit;
import dev.sinkwell.value.NoValue;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The edges of the limits that small input reaches. {@code LimitsIT} has the others. */
class LimitsTest {
    static Stream<Arguments> edges() {
        return Stream.of(
                edge(Limit.NESTING, depth -> "{'j':" + "[".repeat(depth - 1) + "]".repeat(depth - 1) + "}"),
                edge(Limit.DIGITS, digits -> "{'n':" + "9".repeat(digits) + "}"),
                edge(Limit.EXPONENT, exponent -> "{'n':1e" + exponent + "}"),
                edge(Limit.NAME, length -> "{'" + "k".repeat(length) + "':1}"),
                edge(Limit.NAME, length -> "{'op':'c','after':{},'source':{'table':'" + "t".repeat(length) + "'}}"),
                edge(Limit.COLUMNS, count -> row(count)),
                edge(Limit.COLUMNS, count -> "{'op':'c','after':" + row(count) + "}"));
    }

    @ParameterizedTest
    @MethodSource("edges")
    void aRecordAtALimitLandsAndOneBeyondItIsRefusedAlone(Limit limit, Function<Integer, String> record) {
        Decoded decoded = Decoded.of(record.apply(limit.most() + 1), record.apply(limit.most()));

        assertThat(decoded.refusal()).isEqualTo("too-large: " + limit.exceeded().getMessage());
        assertThat(decoded.changes).hasSize(1);
    }

    @Test
    void aHugeExponentIsNeverWrittenOut() {
        assertThat(Decoded.of("{'n':1e999999999}").row()).containsExactly("n STRING '1e999999999'");
        assertThat(Decoded.of("{'database':'d','type':'INSERT','isDdl':false,'data':[{'j':[1e999999999]}]}")
                        .row())
                .containsExactly("j STRING '[\\'1E+999999999\\']'");
        assertThat(Decoded.of("{'n':100e2147483647}").refusal()).startsWith("too-large: a number's exponent");
    }

    @Test
    void aLongDecimalInTextCostsOnlyItsValue() {
        String digits = "1" + "0".repeat(200_000);
        Change change = Decoded.of(
                        "{'database':'d','type':'INSERT','mysqlType':{'n':'decimal'},'data':[{'n':'" + digits + "'}]}")
                .only();
        assertThat(((NoValue.Unfit) change.row().get("n")).reason()).contains("2000 digits");
    }

    @Test
    void aRefusalQuotesOnlyPartOfALongValue() {
        assertThat(Decoded.of("{'op':'" + "x".repeat(100_000) + "','after':{}}").refusal())
                .hasSizeLessThan(1_100)
                .endsWith("set format to plain");
    }

    @Test
    void eventsThatCompressWellAreNoBomb() throws IOException {
        String schema = IntStream.range(0, 100)
                .mapToObj(i -> "{'field':'column_" + i + "','type':'string','optional':true}")
                .collect(joining(","));
        byte[] event = Decoded.bytes("{'schema':{'fields':[" + schema + "]},'payload':{'id':1}}\n");
        byte[] part = AvroData.gzipped(
                AvroData.joined(Collections.nCopies(1_000, event).toArray(byte[][]::new)));

        Decoded decoded =
                Decoded.of(AvroData.joined(Collections.nCopies(30, part).toArray(byte[][]::new)));

        assertThat(decoded.causes).isEmpty();
        assertThat(decoded.changes).hasSize(30_000);
    }

    @Test
    void theManualStatesEveryLimit() throws IOException {
        String manual = Files.readString(Path.of("docs/storage.md"));
        for (Limit limit : Limit.values()) {
            assertThat(manual).contains(String.format(Locale.ROOT, "| %,d ", limit.most()));
        }
    }

    private static String row(int columns) {
        return IntStream.range(0, columns).mapToObj(i -> "'c" + i + "':1").collect(joining(",", "{", "}"));
    }

    private static Arguments edge(Limit limit, Function<Integer, String> record) {
        return Arguments.of(limit, record);
    }
}
