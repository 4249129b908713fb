package dev.sinkwell.message;

import static dev.sinkwell.message.ProtobufData.framed;
import static dev.sinkwell.message.ProtobufData.message;
import static dev.sinkwell.message.SchemaServer.frame;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sinkwell.change.Change;
import dev.sinkwell.change.Transport;
import dev.sinkwell.format.Decoded;
import dev.sinkwell.format.Decoder;
import dev.sinkwell.limit.Limit;
import dev.sinkwell.message.model.Message;
import dev.sinkwell.message.model.Slice;
import java.io.IOException;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProtobufTest {
    private static final String TYPE = "PROTOBUF";
    private static final String ITEM = "message Item { int64 id = 1; string name = 2; }";

    /** What Confluent's Python client 2.16 registered, and wrote, for a nested message that protoc had compiled. */
    private static final String RECORDED_SCHEMA =
            "CgpzaG9wLnByb3RvEgRzaG9wGhRjb25mbHVlbnQvbWV0YS5wcm90bxocY29uZmx1ZW50L3R5cGUvZGVjaW1hbC5wcm90bxofZ29v"
                    + "Z2xlL3Byb3RvYnVmL3RpbWVzdGFtcC5wcm90byIHCgVPdGhlciKVAgoEQ2FydBqMAgoFT3JkZXISCgoCaWQYASABKAMSEQoEbm90"
                    + "ZRgCIAEoCUgAiAEBEkcKBXByaWNlGAMgASgLMhcuY29uZmx1ZW50LnR5cGUuRGVjaW1hbEIfgkQcEg4KCXByZWNpc2lvbhIBORIK"
                    + "CgVzY2FsZRIBMhImCgJhdBgEIAEoCzIaLmdvb2dsZS5wcm90b2J1Zi5UaW1lc3RhbXASLAoGY291bnRzGAUgAygLMhwuc2hvcC5D"
                    + "YXJ0Lk9yZGVyLkNvdW50c0VudHJ5Eg0KBXNpemVzGAYgAygBGi0KC0NvdW50c0VudHJ5EgsKA2tleRgBIAEoCRINCgV2YWx1ZRgC"
                    + "IAEoEToCOAFCBwoFX25vdGViBnByb3RvMw==";

    private static final String RECORDED =
            "08071a080a02fb1e10041802220b08a09c90cd0610959aef3a2a050a016110053210000000000000f83f0000000000000040";
    private static final String RECORDED_INDEXES = "040200";
    private static final String RECORDED_AS_TEXT = """
            package shop;
            import 'confluent/meta.proto'; import 'confluent/type/decimal.proto'; import 'google/protobuf/timestamp.proto';
            message Other {}
            message Cart {
              enum NotCounted { NONE = 0; }
              map<string, string> nor_is_this = 1;
              message Order {
                int64 id = 1;
                optional string note = 2;
                confluent.type.Decimal price = 3 [(confluent.field_meta) = {
                  params: [{value: '9', key: 'precision'}, {value: '2', key: 'scale'}]
                }];
                .google.protobuf.Timestamp at = 4;
                map<string, sint32> counts = 5;
                repeated double sizes = 6;
              }
            }""";
    private static final List<String> RECORDED_ROW = List.of(
            "id INT64 7",
            "note STRING null",
            "price NUMERIC '-12.5'",
            "at TIMESTAMP '2026-03-01T10:00:00.123456Z'",
            "counts JSON {'a':-3}",
            "sizes ARRAY<FLOAT64> [1.5,2.0]");

    @RegisterExtension
    final SchemaServer server = new SchemaServer();

    @Test
    void readsARealClientsRecordByItsSchemaAsTextOrSerialized() {
        server.register(1, TYPE, RECORDED_SCHEMA);
        proto3(2, RECORDED_AS_TEXT, "confluent/meta.proto", "google/protobuf/timestamp.proto");
        assertThat(server.read(frame(1), hex(RECORDED_INDEXES + RECORDED)).row())
                .isEqualTo(RECORDED_ROW);
        assertThat(server.read(frame(2), hex(RECORDED_INDEXES + RECORDED)).row())
                .isEqualTo(RECORDED_ROW);
    }

    @Test
    void theIndexesMayComeInAHeaderWithTheId() {
        server.register(1, TYPE, RECORDED_SCHEMA);
        Message message = new Message(
                Slice.of(hex(RECORDED)),
                Map.of("__value_schema_id", Base64.getEncoder().encodeToString(hex("0000000001" + RECORDED_INDEXES))),
                null,
                new Transport.PubSub("items", "1", Decoded.FILE.time(), true));
        assertThat(Decoded.of(server.decoder(), message).row()).isEqualTo(RECORDED_ROW);
    }

    @Test
    void scalarsAreExact() throws IOException {
        proto3(1, """
                message M {
                  enum Size { SMALL = 0; LARGE = 1; }
                  int32 a = 1; sint64 b = 2; uint32 c = 3; uint64 d = 4; float e = 5; bool f = 6; bytes g = 7;
                  Size h = 8; repeated Size i = 9;
                }""");
        assertThat(server.read(framed(1, 1, -1, 2, 3, 3, 0xffffffffL, 4, -1, 5, 0.1f, 6, 1, 7, "x", 8, 1, 9, 0, 9, 5))
                        .row())
                .containsExactly(
                        "a INT64 -1",
                        "b INT64 -2",
                        "c INT64 4294967295",
                        "d NUMERIC '18446744073709551615'",
                        "e FLOAT64 0.1",
                        "f BOOL true",
                        "g BYTES 'eA=='",
                        "h STRING 'LARGE'",
                        "i ARRAY<STRING> ['SMALL','5']");
    }

    @Test
    void anAbsentFieldIsNullOnlyWhereItsSchemaCanTell() throws IOException {
        proto3(1, """
                import 'google/protobuf/wrappers.proto';
                message M {
                  int32 a = 1; string b = 2; optional int32 c = 3; google.protobuf.StringValue d = 4;
                  oneof either { int32 e = 5; string g = 7; }
                  repeated int32 f = 6;
                }""");
        assertThat(server.read(framed(1)).row())
                .containsExactly(
                        "a INT64 0",
                        "b STRING ''",
                        "c INT64 null",
                        "d STRING null",
                        "e INT64 null",
                        "f ARRAY<INT64> []",
                        "g STRING null");
        assertThat(server.read(framed(1, 3, 0, 4, message(), 5, 0)).row())
                .contains("c INT64 0", "d STRING ''", "e INT64 0", "g STRING null");

        server.register(2, TYPE, """
                message M {
                  enum E { A = 1; B = 2; }
                  required int32 a = 1; optional int32 b = 2 [default = -5]; optional E c = 3 [default = B];
                  optional bytes d = 4 [default = 'a\\\\b'];
                }""");
        assertThat(server.read(framed(2)).row())
                .containsExactly("a INT64 null", "b INT64 -5", "c STRING 'B'", "d BYTES 'YVxi'");
        assertThat(server.read(framed(2, 3, 9)).refusal()).contains("M.c has a value that its enum lacks");
    }

    @Test
    void wellKnownMessagesAreOneValue() throws IOException {
        proto3(1, """
                import 'google/type/date.proto'; import 'google/type/timeofday.proto'; import 'google/type/decimal.proto';
                import 'google/type/money.proto'; import 'google/protobuf/struct.proto'; import 'confluent/type/decimal.proto';
                import 'google/protobuf/timestamp.proto';
                message M {
                  google.type.Date day = 1; google.type.Date birthday = 2; google.type.TimeOfDay time = 3;
                  google.type.Decimal text = 4; confluent.type.Decimal zero = 5; VariableScaleDecimal any = 6;
                  google.protobuf.Struct more = 7; google.type.Money money = 8; google.protobuf.Timestamp late = 9;
                  int64 made = 10 [(confluent.field_meta).params = {key: 'connect.name', value: 'io.debezium.time.MicroTimestamp'}];
                  message VariableScaleDecimal { int32 scale = 1; bytes value = 2; }
                }""");
        byte[] list = message(6, message(1, message(2, 2.0), 1, message(1, 0), 1, message(3, "x")));
        byte[] record = framed(
                1,
                1,
                message(1, 2026, 2, 2, 3, 28),
                2,
                message(2, 2, 3, 28),
                3,
                message(1, 23, 4, 5000),
                4,
                message(1, "1.5e3"),
                5,
                message(),
                6,
                message(1, 3, 2, new byte[] {1, 0}),
                7,
                message(1, message(1, "a", 2, list)),
                8,
                message(1, "ISK", 2, 5),
                9,
                message(1, 1L << 40),
                10,
                1);
        assertThat(server.read(record).row())
                .containsExactly(
                        "day DATE '2026-02-28'",
                        "birthday DATE unfit {'year':0,'month':2,'day':28}",
                        "time TIME '23:00:00.000005'",
                        "text BIGNUMERIC '1500'",
                        "zero BIGNUMERIC '0'",
                        "any BIGNUMERIC '0.256'",
                        "more JSON {'a':[2,null,'x']}",
                        "money STRUCT<currency_code STRING, units INT64, nanos INT64> {'currency_code':'ISK','units':5,'nanos':0}",
                        "late TIMESTAMP unfit {'seconds':1099511627776,'nanos':0}",
                        "made DATETIME '1970-01-01T00:00:00.000001'");
    }

    @Test
    void mapsAndMessagesThatHoldThemselvesAreJson() throws IOException {
        proto3(1, """
                message M {
                  map<int32, Tree> a = 1; repeated ConnectDefault2Entry b = 2; repeated LogEntry c = 3;
                  message ConnectDefault2Entry { string key = 1; optional string value = 2; }
                  message LogEntry { string key = 1; string value = 2; }
                }
                message Tree { repeated Tree twigs = 1; }""");
        assertThat(server.read(framed(1, 1, message(2, message(1, message())), 2, message(1, "k"), 3, message(1, "k")))
                        .row())
                .containsExactly(
                        "a JSON {'0':{'twigs':[{'twigs':[]}]}}",
                        "b JSON {'k':null}",
                        "c ARRAY<STRUCT<key STRING, value STRING>> [{'key':'k','value':''}]");
    }

    @Test
    void followsReferencesAndNeedsNoneForOptions() throws IOException {
        server.subject("item.proto", TYPE, "syntax = 'proto3'; package shop; " + ITEM);
        server.subject(
                "box.proto",
                TYPE,
                "package shop; import public 'item.proto'; message Box { optional Item item = 1; }",
                "item.proto");
        String order = "import 'box.proto'; import 'buf/validate/validate.proto';"
                + " message Order { shop.Box box = 1 [(buf.validate.field).required = true]; }";
        proto3(1, order, "box.proto");
        assertThat(server.read(framed(1, 1, message(1, message(1, 4)))).row())
                .containsExactly("box STRUCT<item STRUCT<id INT64, name STRING>> {'item':{'id':4,'name':''}}");
        proto3(2, order);
        assertThat(server.read(framed(2)).refusal()).contains("shop.Box", "register it with references to box.proto");
    }

    @Test
    void findsTheEndsOfRecordsThatAreSavedTogether() throws IOException {
        proto3(1, ITEM);
        byte[] newLine = {'\n'};
        Decoded decoded = server.read(
                framed(1, 1, 10), newLine, framed(1), framed(1, 1, 3, 2, "\n\0\0"), framed(1, 1, 4), newLine);
        assertThat(decoded.causes).isEmpty();
        assertThat(decoded.ids()).containsExactly(10L, 0L, 3L, 4L);
        assertThat(server.requests).hasSize(1);
    }

    @Test
    void aKeyIsAMessageOrAWrappedValue() throws IOException {
        proto3(1, ITEM);
        proto3(2, "message Key { int32 id = 1; }");
        proto3(3, "package google.protobuf; message StringValue { string value = 1; }");
        assertThat(keyOf(framed(2, 1, 5))).containsExactly("id INT64 5");
        assertThat(keyOf(framed(3, 1, "five"))).containsExactly(Change.UNNAMED + " STRING 'five'");
        assertThat(server.read(framed(3, 1, "five")).refusal()).contains("StringValue; send a message");
    }

    @ParameterizedTest
    @CsvSource({
        "001801, 'has a field 3, which Item lacks'",
        "000a0161, Item.id is of another type",
        "00120561, ends too soon",
        "001201ff, not UTF-8",
        "00080100, 1 bytes follow",
        "0202, indexes name no message",
        "01, indexes name no message",
        "'', no message indexes"
    })
    void aRecordThatIsNotOfItsSchemaIsADeadLetter(String bytes, String problem) {
        proto3(1, ITEM);
        Decoded decoded = server.read(frame(1), hex(bytes));
        assertThat(decoded.changes).isEmpty();
        assertThat(decoded.refusal()).startsWith("unreadable").contains(problem);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "message M { int32 a = ; }|is not valid",
                "edition = '2023'; message M {}|proto2 or proto3",
                "enum E { A = 0; }|defines no message"
            })
    void aSchemaThatCannotBeReadIsADeadLetter(String schema, String problem) throws IOException {
        server.register(1, TYPE, schema);
        assertThat(server.read(framed(1)).refusal()).contains(problem);
    }

    @Test
    void recordsAreHeldToTheLimits() throws IOException {
        proto3(1, "message Tree { Tree twig = 1; repeated Tree leaves = 2; repeated bool bits = 3; bytes all = 4; }");
        assertThat(server.read(frame(1), new byte[1], nested(499)).changes).hasSize(1);
        assertThat(server.read(frame(1), new byte[1], nested(500)).refusal()).contains("nested more than");
        assertThat(server.read(frame(1), new byte[1], "\22\0".repeat(200_000).getBytes(UTF_8))
                        .refusal())
                .contains("of memory");
        assertThat(server.read(framed(1, 3, new byte[1 << 20])).refusal()).contains("of memory");
        assertThat(server.read(framed(1, 4, new byte[Limit.RECORD.most()])).refusal())
                .contains("a record is larger");
    }

    @Test
    void schemasAreHeldToTheLimits() throws IOException {
        proto3(1, "message M {".repeat(20_000) + "}".repeat(20_000));
        proto3(2, each(600, "message M%d { M%d a = 1; }") + "message M601 {}");
        proto3(3, each(40, "message M%d { M%2$d a = 1; M%2$d b = 2; M%2$d c = 3; }") + "message M41 { int32 a = 1; }");
        proto3(4, "message M { " + each(10_000, "int32 a%d = %d;") + " }");
        proto3(5, each(100_000, "message M%d {}"));
        assertThat(server.read(framed(1)).refusal()).contains("nested more than");
        assertThat(server.read(framed(2)).refusal()).contains("nested more than");
        assertThat(server.read(framed(3)).refusal()).contains("columns");
        assertThat(server.read(framed(4)).refusal()).contains("columns");
        assertThat(server.read(framed(5)).refusal()).contains("of memory");
    }

    @Test
    void eachDamagedRecordGetsAVerdict() {
        server.register(1, TYPE, RECORDED_SCHEMA);
        Decoder decoder = server.decoder();
        Random random = new Random(1);
        for (int i = 0; i < 3000; i++) {
            byte[] bytes = hex(RECORDED_INDEXES + RECORDED);
            bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
            bytes[random.nextInt(bytes.length)] ^= (byte) (1 << random.nextInt(8));
            Decoded decoded = Decoded.of(decoder, AvroData.joined(frame(1), bytes));
            assertThat(decoded.records.size() + decoded.letters.size()).isPositive();
        }
    }

    private List<String> keyOf(byte[] key) throws IOException {
        return Decoded.columns(Decoded.of(server.decoder(), SchemaServer.record(1, key, framed(1, 1, 5)))
                .only()
                .key());
    }

    private void proto3(int id, String schema, String... references) {
        server.register(id, TYPE, "syntax = 'proto3'; " + schema, references);
    }

    /** The pattern for each number and the next. */
    private static String each(int count, String pattern) {
        return IntStream.rangeClosed(1, count)
                .mapToObj(i -> pattern.formatted(i, i + 1))
                .collect(joining("\n"));
    }

    private static byte[] nested(int depth) throws IOException {
        byte[] tree = message();
        for (int i = 0; i < depth; i++) {
            tree = message(1, tree);
        }
        return tree;
    }

    private static byte[] hex(String digits) {
        return HexFormat.of().parseHex(digits);
    }
}
