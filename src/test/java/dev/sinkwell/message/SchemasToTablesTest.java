package dev.sinkwell.message;

import static dev.sinkwell.message.ProtobufData.framed;
import static dev.sinkwell.message.ProtobufData.message;
import static dev.sinkwell.message.SchemaServer.published;
import static dev.sinkwell.message.SchemaServer.record;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sinkwell.deadletter.DeadLetterStore;
import dev.sinkwell.deadletter.DeadLetters;
import dev.sinkwell.deadletter.Selection;
import dev.sinkwell.ingest.Ingest;
import dev.sinkwell.message.model.Slice;
import dev.sinkwell.operate.replay.Correction;
import dev.sinkwell.operate.replay.Replay;
import dev.sinkwell.rig.OnBothWarehouses;
import dev.sinkwell.telemetry.Counts;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SchemasToTablesTest extends OnBothWarehouses {
    private static final String SCHEMA = "projects/acme/schemas/items";

    /** As Confluent's converter writes it by default, with no way to tell NULL from empty. */
    private static final String PROTOBUF_ENVELOPE = """
            syntax = 'proto3';
            package pg.public.t;
            import 'confluent/type/decimal.proto';
            message Envelope {
              Value before = 1; Value after = 2; Source source = 3; string op = 4; int64 ts_ms = 5; block transaction = 6;
              message Value {
                int32 id = 1;
                confluent.type.Decimal price = 2 [(confluent.field_meta) = {
                  params: [{value: '9', key: 'precision'}, {value: '2', key: 'scale'}]
                }];
                string note = 3;
              }
              message Source { string connector = 1; string snapshot = 2; string sequence = 3; string schema = 4; string table = 5; int64 lsn = 6; }
              message block { string id = 1; int64 total_order = 2; }
            }""";

    private static final String JSON_IMAGE = """
            {'oneOf':[{'type':'null'},{'type':'object','title':'pg.public.t.Value','properties':{
              'id':{'type':'integer','connect.type':'int32','connect.index':0},
              'note':{'oneOf':[{'type':'null'},{'type':'string'}],'connect.index':2},
              'price':{'type':'number','connect.type':'bytes','title':'org.apache.kafka.connect.data.Decimal',
                'connect.parameters':{'scale':'2','connect.decimal.precision':'9'},'connect.index':1}}}]}""";

    @RegisterExtension
    final SchemaServer server = new SchemaServer();

    @Test
    void debeziumsChangesInProtobufAndJsonSchemaMakeOneTable() throws IOException {
        server.register(1, "PROTOBUF", PROTOBUF_ENVELOPE);
        server.register(2, "PROTOBUF", "syntax = 'proto3'; package pg.public.t; message Key { int32 id = 1; }");
        server.register(
                3,
                "JSON",
                "{'type':'object','title':'pg.public.t.Envelope','properties':{'before':%1$s,'after':%1$s}}"
                        .formatted(JSON_IMAGE));
        server.register(
                4, "JSON", "{'type':'object','title':'pg.public.t.Key','properties':{'id':{'type':'integer'}}}");
        rig.restart(server.settings());
        byte[] price = message(1, new byte[] {4, -30}, 3, 2);
        String update = "{'before':null,'after':{'id':2,'price':'BOM=','note':'__debezium_unavailable_value'},'op':'u',"
                + "'source':{'connector':'postgresql','schema':'public','table':'t','lsn':30}}";

        // A streamed change outranks the snapshot's row at its position, although its snapshot mark is empty and not
        // NULL.
        rig.send(record(1, framed(2, 1, 1), framed(1, 2, message(1, 1, 2, price), 3, source("", 10), 4, "u")));
        rig.send(record(2, framed(2, 1, 1), framed(1, 2, message(1, 1, 3, "old"), 3, source("true", 10), 4, "r")));
        rig.send(record(3, framed(2, 1, 2), framed(1, 2, message(1, 2, 3, "long"), 3, source("", 20), 4, "c")));
        rig.send(record(4, JsonSchemaTest.framed(4, "{'id':2}"), JsonSchemaTest.framed(3, update)));
        rig.send(record(5, framed(2), framed(1, 2, message(), 3, source("", 40), 4, "c")));
        rig.send(record(6, framed(2), framed(1, 1, message(), 3, source("", 50), 4, "d")));
        assertThat(rig.send(record(7, framed(2), new byte[0]))).isEqualTo(new Counts(0, 1, 0));
        rig.maintain();

        assertThat(rig.letters()).isEmpty();
        assertThat(rig.columns("public_t")).containsExactly("id INT64", "price NUMERIC", "note STRING");
        assertThat(rig.current("id", "price", "note")).containsExactly("1|12.5|", "2|12.51|long");
    }

    @Test
    void lettersReplayOnceTheirSchemasAreThere() throws IOException {
        String item = "syntax = 'proto3'; message Item { int64 id = 1; %s }";
        server.register(1, "PROTOBUF", item.formatted(""));
        server.commit(SCHEMA, "r1", "PROTOCOL_BUFFER", item.formatted(""));
        rig.restart(server.settings());
        rig.send(record(1, null, framed(2, 1, 1, 2, -1)));
        rig.send(record(2, null, JsonSchemaTest.framed(3, "{'id':2}")));
        rig.send(published(3, SCHEMA, "r1", "BINARY", message(1, 3, 2, 30)));
        rig.send(published(4, "_deleted-schema_", "r0", "BINARY", message(1, 4)));

        server.register(2, "PROTOBUF", item.formatted("uint64 stock = 2;"));
        server.register(3, "JSON", "{'type':'object'}");
        server.commit(SCHEMA, "r2", "PROTOCOL_BUFFER", item.formatted("uint64 stock = 2;"));
        DeadLetters letters = new DeadLetters(rig.sinkwell().settings());
        assertThat(Replay.run(letters, Selection.ALL, this::ingest)).isEqualTo(new Counts(3, 0, 1));
        String left = letters.open(letters.files(Selection.ALL).findFirst().orElseThrow())
                .get(0)
                .id();
        new Correction(rig.sinkwell().settings(), letters, this::ingest).replay(left, Slice.of("{\"id\":4}"));

        assertThat(letters.counts()).isEmpty();
        assertThat(rig.rows("items__changes", "id", "stock"))
                .containsExactly("1|18446744073709551615", "2|NULL", "3|30", "4|NULL");
    }

    private Ingest ingest(DeadLetterStore letters) {
        return rig.sinkwell().newIngest(List.of(), letters);
    }

    private static byte[] source(String snapshot, long lsn) throws IOException {
        return message(1, "postgresql", 2, snapshot, 4, "public", 5, "t", 6, lsn);
    }
}
