package dev.sinkwell.message;

import static dev.sinkwell.message.AvroData.container;
import static dev.sinkwell.message.AvroData.record;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sinkwell.change.Change;
import dev.sinkwell.change.Op;
import dev.sinkwell.change.Position;
import dev.sinkwell.format.Decoded;
import dev.sinkwell.format.Decoder;
import dev.sinkwell.message.model.RawRecord;
import java.io.IOException;
import java.time.Instant;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AvroFilesTest {
    private static final String ROW = record("Item", "id", "'long'", "name", "'string'");

    @ParameterizedTest
    @ValueSource(strings = {"null", "deflate", "snappy"})
    void readsEveryBlockOfEachCodec(String codec) throws IOException {
        Decoded decoded = Decoded.of(container(codec, ROW, rows(200)));
        assertThat(decoded.causes).isEmpty();
        assertThat(decoded.ids()).hasSize(200).startsWith(0L).endsWith(199L);
        assertThat(decoded.tokens()).isSorted().doesNotHaveDuplicates();
    }

    @Test
    void givesEachRowTheCommentsOfItsSchema() throws IOException {
        String schema =
                "{'type':'record','name':'Item','doc':'Items','fields':[{'name':'id','type':'long','doc':'Key'},{'name':'name',"
                        + "'type':['null',{'type':'string','connect.parameters':{'__debezium.source.column.comment':'Name'}}]}]}";

        Decoded decoded = Decoded.of(container("null", schema, "{'id':1,'name':null}"));

        assertThat(decoded.changes.get(0).row().comments()).isEqualTo(Map.of("", "Items", "id", "Key", "name", "Name"));
    }

    @Test
    void namesACodecThatItDoesNotRead() throws IOException {
        assertThat(Decoded.of(container("bzip2", ROW, rows(1))).refusal())
                .startsWith("unsupported")
                .contains("bzip2");
    }

    @Test
    void readsFilesThatWereJoinedAndFilesWithoutRecords() throws IOException {
        byte[] joined = AvroData.joined(
                container("null", ROW, rows(1)), container("null", ROW), container("deflate", ROW, rows(2)));
        assertThat(Decoded.of(joined).ids()).containsExactly(0L, 0L, 1L);
    }

    @Test
    void refusesABlockThatDeclaresAGigabyte() throws IOException {
        byte[] header = container("null", ROW);

        assertThat(Decoded.of(AvroData.joined(header, AvroData.number(1), AvroData.number(1 << 30)))
                        .refusal())
                .startsWith("too-large");
    }

    @ParameterizedTest
    @ValueSource(longs = {Long.MIN_VALUE, Long.MAX_VALUE, -1_000_000_000, 1_000_000_000})
    void refusesAnArrayOfMoreItemsThanBytes(long count) throws IOException {
        String schema = Decoded.json(record("R", "a", "{'type':'array','items':'long'}"));
        byte[] data = AvroData.joined(AvroData.number(count), new byte[1]);

        assertThat(Decoded.of(AvroData.block("null", schema.getBytes(ISO_8859_1), 1, data))
                        .refusal())
                .contains("more items than the record has bytes");
    }

    @Test
    void keepsTheRecordsBeforeACutAndSetsTheFileAside() throws IOException {
        byte[] file = container("deflate", ROW, rows(200));
        Decoded decoded = Decoded.of(Arrays.copyOf(file, file.length - 20));
        assertThat(decoded.changes).isNotEmpty();
        assertThat(decoded.refusal()).contains("cut off");
    }

    @ParameterizedTest
    @ValueSource(strings = {"null", "deflate", "snappy"})
    void noDamagedByteMakesItThrow(String codec) throws IOException {
        byte[] file = container(codec, ROW, rows(3));
        Decoder decoder = Decoded.decoder(Map.of());
        for (int at = 0; at < file.length; at++) {
            for (int mask : new int[] {0x01, 0x80, 0xff}) {
                byte[] damaged = file.clone();
                damaged[at] = (byte) (damaged[at] ^ mask);
                Decoded decoded = Decoded.of(decoder, damaged);
                assertThat(decoded.causes.isEmpty() ? decoded.changes.size() : 3)
                        .isEqualTo(3);
            }
        }
    }

    @Test
    void aRecordKeptForADeadLetterIsAFileOfItsOwn() throws IOException {
        RawRecord second = Decoded.of(container("snappy", ROW, rows(3))).records.get(1);
        assertThat(Decoded.of(second.bytes().open().readAllBytes()).ids()).containsExactly(1L);
    }

    @Test
    void textThatIsNotUtf8IsKeptAsItsBytes() throws IOException {
        String file = new String(container("null", ROW, "{'id':1,'name':'QQQQ'}"), ISO_8859_1);
        assertThat(Decoded.of(file.replace("QQQQ", "Zoë!").getBytes(ISO_8859_1)).row())
                .contains("name STRING unfit 'Wm/rIQ=='");
    }

    @Test
    void readsDatastreamsEvents() throws IOException {
        String schema = record(
                "Event",
                "read_method",
                "'string'",
                "source_timestamp",
                "{'type':'long','logicalType':'timestamp-millis'}",
                "sort_keys",
                "{'type':'array','items':['string','long']}",
                "source_metadata",
                record(
                        "M",
                        "table",
                        "'string'",
                        "log_file",
                        "'string'",
                        "primary_keys",
                        "{'type':'array','items':'string'}"),
                "payload",
                ROW);
        Change change = Decoded.of(
                        container(
                                "null",
                                schema,
                                "{'read_method':'mysql-backfill-fulldump','source_timestamp':1000,'sort_keys':[{'long':1000},{'string':'b.07'},{'long':4}],"
                                        + "'source_metadata':{'table':'items','log_file':'b.07','primary_keys':['id']},'payload':{'id':1,'name':'a'}}"))
                .only();
        assertThat(change.op()).isEqualTo(Op.READ);
        assertThat(change.key().names()).containsExactly("id");
        assertThat(change.position()).isEqualTo(Position.of(1000, 7, 4, 1));
        assertThat(change.sourceTime()).isEqualTo(Instant.ofEpochSecond(1));
    }

    @Test
    void aPlainRecordWithAFieldCalledPayloadHasItAsAStruct() throws IOException {
        assertThat(Decoded.of(container("null", record("R", "payload", ROW), "{'payload':{'id':1,'name':'a'}}"))
                        .row())
                .containsExactly("payload STRUCT<id INT64, name STRING> {'id':1,'name':'a'}");
    }

    private static String[] rows(int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> "{'id':" + i + ",'name':'item " + i + "'}")
                .toArray(String[]::new);
    }
}
