package dev.sinkwell.message;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sinkwell.change.Change;
import dev.sinkwell.change.Op;
import dev.sinkwell.format.Decoded;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonSchemaTest {
    private static final String TYPE = "JSON";
    private static final String ITEM = "{'type':'object','properties':{'id':{'type':'integer'}}}";

    @RegisterExtension
    final SchemaServer server = new SchemaServer();

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {'type':'number'}|1|FLOAT64 1.0
            {'type':['null','integer']}|null|INT64 null
            {'type':'integer'}|'one'|INT64 unfit 'one'
            {'type':'string','format':'date-time'}|'2026-03-01T01:00:00+01:00'|TIMESTAMP '2026-03-01T00:00:00.000000Z'
            {'anyOf':[{'type':'string','format':'date'},{'type':'null'}]}|'2026-03-01'|DATE '2026-03-01'
            {'enum':['a',null]}|'a'|STRING 'a'
            {'oneOf':[{'const':1},{'const':2}]}|2|INT64 2
            {'type':['string','integer']}|2|JSON 2
            true|[1]|JSON [1]
            {'type':'array','items':{'type':'boolean'}}|[true]|ARRAY<BOOL> [true]
            {'type':'array'}|[1,'a']|JSON [1,'a']
            {'properties':{'b':{'type':'integer'}}}|{'b':1}|STRUCT<b INT64> {'b':1}
            {'properties':{'b':{'type':'integer'}}}|{'c':1}|STRUCT<b INT64> unfit {'c':1}
            {'properties':{'b':{'type':'integer'}},'additionalProperties':true}|{'c':1}|JSON {'c':1}
            {'allOf':[{'properties':{'b':{'type':'integer'}}},{'properties':{'c':{'type':'string'}}}]}|{'c':'x'}|STRUCT<b INT64, c STRING> {'c':'x'}
            {'$ref':'#'}|{'a':null}|JSON {'a':null}
            {'type':'string','connect.type':'bytes'}|'eA=='|BYTES 'eA=='
            {'type':'object','connect.type':'map','additionalProperties':{'type':'string'}}|{'k':'v'}|JSON {'k':'v'}
            {'type':'integer','connect.type':'int32','title':'io.debezium.time.Date'}|1|DATE '1970-01-02'
            {'type':'number','connect.type':'bytes','title':'org.apache.kafka.connect.data.Decimal','connect.parameters':{'scale':'2'}}|'+x4='|BIGNUMERIC '-12.5'
            {'type':'number','connect.type':'bytes','title':'org.apache.kafka.connect.data.Decimal','connect.parameters':{'scale':'2','connect.decimal.precision':'22'}}|12345678901234567890.12|NUMERIC '12345678901234567890.12'
            """)
    void aPropertyHasTheTypeThatItsSchemaGives(String schema, String value, String column) {
        server.register(1, TYPE, "{'type':'object','properties':{'a':" + schema + "}}");
        assertThat(server.read(framed(1, "{'a':" + value + "}")).row()).containsExactly("a " + column);
    }

    @Test
    void membersAreInTheConvertersOrder() {
        server.register(
                1,
                TYPE,
                "{'properties':{'s':{'properties':{'a':{'type':'string','connect.index':1},'b':{'type':'string','connect.index':0}}}}}");
        assertThat(server.read(framed(1, "{'s':null,'undeclared':1}")).row())
                .containsExactly("s STRUCT<b STRING, a STRING> null", "undeclared INT64 1");
    }

    @Test
    void followsReferencesToOtherSchemasAndWithinThem() {
        server.subject("item.json", TYPE, ITEM);
        server.subject(
                "types.json",
                TYPE,
                "{'$id':'https://shop.example/types','$defs':{'a b/c':{'$ref':'./item.json'},'d':{'$anchor':'day','type':'string','format':'date'}}}",
                "item.json");
        String order =
                "{'properties':{'item':{'$ref':'types.json#/$defs/a%20b~1c'},'day':{'$ref':'https://shop.example/types#day'}}}";
        server.register(1, TYPE, order, "types.json");
        assertThat(server.read(framed(1, "{'item':{'id':1},'day':'2026-03-01'}"))
                        .row())
                .containsExactly("item STRUCT<id INT64> {'id':1}", "day DATE '2026-03-01'");
        server.register(2, TYPE, order);
        assertThat(server.read(framed(2, "{}")).refusal()).contains("types.json", "register it with that reference");
    }

    @Test
    void aTopicOfSeveralKindsHasTheColumnsOfAll() {
        server.register(
                1,
                TYPE,
                "{'oneOf':[{'properties':{'id':{'type':'number'},'v':{'type':'string'}}},{'properties':{'id':{'type':'number'},'v':{'type':'integer'}}}]}");
        assertThat(server.read(framed(1, "{'id':1,'v':2}")).row()).containsExactly("id FLOAT64 1.0", "v JSON 2");
    }

    @Test
    void readsRecordsThatAreSavedTogetherAndKeys() {
        server.register(1, TYPE, ITEM);
        server.register(2, TYPE, "{'type':'string','format':'date'}");
        assertThat(server.read(framed(1, "{'id':1}\r\n"), framed(1, " {\n'id':2}"), framed(1, "{'id':3}"))
                        .ids())
                .containsExactly(1L, 2L, 3L);
        Decoded tombstone =
                Decoded.of(server.decoder(), SchemaServer.record(1, framed(2, "'2026-03-01'"), framed(1, "null")));
        assertThat(tombstone.only().op()).isEqualTo(Op.DELETE);
        assertThat(Decoded.columns(tombstone.only().key())).containsExactly(Change.UNNAMED + " DATE '2026-03-01'");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "{'id':", "{'id':1}{'id':2}", "[{'id':1}]", "null 1"})
    void aRecordThatIsNotOneObjectIsADeadLetter(String record) {
        server.register(1, TYPE, ITEM);
        Decoded decoded = server.read(framed(1, record));
        assertThat(decoded.changes).isEmpty();
        assertThat(decoded.refusal()).contains("a record is one whole JSON object");
    }

    @Test
    void schemasAreHeldToTheLimits() {
        server.register(1, TYPE, chain(40, "{'properties':{'a':{'$ref':'#/$defs/%1$d'},'b':{'$ref':'#/$defs/%1$d'}}}"));
        server.register(2, TYPE, chain(600, "{'$ref':'#/$defs/%d'}"));
        server.register(3, TYPE, "{'type':");
        assertThat(server.read(framed(1, "{}")).refusal()).contains("of memory");
        assertThat(server.read(framed(2, "{}")).refusal()).contains("nested more than");
        assertThat(server.read(framed(3, "{}")).refusal()).contains("JSON Schema is not valid");
    }

    /** Definitions, each of which refers to the next. */
    private static String chain(int count, String pattern) {
        return IntStream.range(0, count)
                .mapToObj(i -> "'" + i + "':" + pattern.formatted(i + 1))
                .collect(joining(",", "{'$ref':'#/$defs/0','$defs':{", ",'" + count + "':{}}}"));
    }

    static byte[] framed(int id, String record) {
        return AvroData.joined(SchemaServer.frame(id), Decoded.bytes(record));
    }
}
