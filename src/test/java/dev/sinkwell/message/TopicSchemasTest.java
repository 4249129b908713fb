package dev.sinkwell.message;

import static dev.sinkwell.message.ProtobufData.message;
import static dev.sinkwell.message.SchemaServer.published;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sinkwell.change.Op;
import dev.sinkwell.format.Decoded;
import dev.sinkwell.format.Decoder;
import dev.sinkwell.message.model.Message;
import dev.sinkwell.remote.Deadline;
import dev.sinkwell.value.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TopicSchemasTest {
    private static final String AVRO = "projects/acme/schemas/avro";
    private static final String PROTO = "projects/acme/schemas/proto";
    private static final String PROTOBUF = "PROTOCOL_BUFFER";
    private static final String AVRO_ITEM = AvroData.record(
            "Item", "id", "'long'", "made_on", "['null',{'type':'int','logicalType':'date'}]", "code", "'bytes'");
    private static final String AVRO_JSON = "{'code':'x','id':7,'made_on':{'int':1}}";

    @RegisterExtension
    final SchemaServer server = new SchemaServer();

    private Decoder decoder;

    @BeforeEach
    void commit() {
        server.commit(AVRO, "a1", "AVRO", AVRO_ITEM);
        server.commit(PROTO, "p1", PROTOBUF, "syntax = 'proto3'; message Item { int64 id = 1; string full_name = 2; }");
        decoder = server.decoder();
    }

    @Test
    void avroIsTheSameInBothEncodingsAndItsSchemaIsFetchedOnce() throws IOException {
        List<String> row = List.of("id INT64 7", "made_on DATE '1970-01-02'", "code BYTES 'eA=='");
        assertThat(read(AVRO, "a1", "BINARY", AvroData.framed("", AVRO_ITEM, AVRO_JSON))
                        .row())
                .isEqualTo(row);
        assertThat(read(AVRO, "a1", "JSON", Decoded.bytes(AVRO_JSON)).row()).isEqualTo(row);
        assertThat(server.requests).containsExactly("/v1/" + AVRO + "@a1?view=FULL");
    }

    @Test
    void protobufIsTheSameInBothEncodings() throws IOException {
        List<String> row = List.of("id INT64 7", "full_name STRING 'x'");
        assertThat(read(PROTO, "p1", "BINARY", message(1, 7, 2, "x")).row()).isEqualTo(row);
        assertThat(read(PROTO, "p1", "JSON", Decoded.bytes("{'id':'7','fullName':'x'}"))
                        .row())
                .isEqualTo(row);
    }

    @Test
    void noDataIsARecordOfDefaultsUnlessItHasAKey() {
        Message empty = published(1, PROTO, "p1", "BINARY", new byte[0]);
        assertThat(Decoded.of(decoder, empty).row()).containsExactly("id INT64 0", "full_name STRING ''");
        Message keyed = new Message(empty.body(), empty.attributes(), Decoded.bytes("{'id':7}"), empty.transport());
        assertThat(Decoded.of(decoder, keyed).only().op()).isEqualTo(Op.DELETE);
    }

    @Test
    void theNewestRevisionOfProtobufStandsInForOneThatIsGoneOrLacksAField() throws IOException {
        server.commit(PROTO, "p2", PROTOBUF, "syntax = 'proto3'; message Item { int64 id = 1; bool sold = 3; }");
        for (String revision : List.of("p1", "p0", "_deleted-schema-revision_", "")) {
            assertThat(read(PROTO, revision, "BINARY", message(1, 7, 3, 1)).row())
                    .containsExactly("id INT64 7", "sold BOOL true");
        }
    }

    @Test
    void readsAMessageThatIsSavedInAFile() {
        String attributes =
                Json.write(published(1, PROTO, "p1", "BINARY", new byte[0]).attributes());
        assertThat(server.read(Decoded.bytes("{'ackId':'a','message':{'messageId':'1','data':'CAc=','attributes':"
                                + attributes + "}}"))
                        .ids())
                .containsExactly(7L);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            _deleted-schema_|a1|JSON|{}|schema has been deleted
            projects/acme/schemas/avro|_deleted-schema-revision_|JSON|{}|revision of projects/acme/schemas/avro has been deleted
            projects/acme/schemas/avro|a2|JSON|{}|Pub/Sub has no schema projects/acme/schemas/avro@a2
            projects/acme/topics/items|a1|JSON|{}|is not projects/PROJECT/schemas/NAME
            projects/acme/schemas/avro|a1|XML|{}|not BINARY or JSON
            projects/acme/schemas/avro|a1|JSON|{'id':7,'made_on':'hush','code':''}|union's value inside its type's name
            projects/acme/schemas/avro|a1|JSON|{'id':7}{}|not one JSON value
            projects/acme/schemas/avro|a1|BINARY|{'id':7}|Avro data is damaged
            projects/acme/schemas/proto|p1|JSON|{'id':'hush'}|is not a Item
            projects/acme/schemas/proto|p1|JSON|{'price':'hush'}|price
            """)
    void whatCannotBeReadIsADeadLetterThatQuotesNoValue(
            String name, String revision, String encoding, String data, String problem) {
        assertThat(read(name, revision, encoding, Decoded.bytes(data)).refusal())
                .contains(problem)
                .doesNotContain("hush");
        assertThat(server.requests).allMatch(path -> path.startsWith("/v1/projects/acme/schemas/"));
    }

    @Test
    void jsonIsHeldToTheLimits() {
        assertThat(read(AVRO, "a1", "JSON", Decoded.bytes("[".repeat(501))).refusal())
                .contains("nested more than");
        assertThat(read(PROTO, "p1", "JSON", Decoded.bytes("[" + "{},".repeat(200_000) + "{}]"))
                        .refusal())
                .contains("of memory");
    }

    @ParameterizedTest
    @CsvSource({"403, grant pubsub.schemas.get", "503, could not fetch the schema"})
    void anOutageOrADenialMeansRetry(int status, String problem) throws IOException {
        byte[] data = message(1, 7);
        server.status = status;
        assertThatThrownBy(() -> Deadline.until(Instant.now(), () -> read(PROTO, "p1", "BINARY", data)))
                .isInstanceOf(UncheckedIOException.class)
                .hasMessageContaining(problem);
        server.status = 200;
        assertThat(read(PROTO, "p1", "BINARY", data).ids()).containsExactly(7L);
    }

    private Decoded read(String name, String revision, String encoding, byte[] data) {
        return Decoded.of(decoder, published(1, name, revision, encoding, data));
    }
}
