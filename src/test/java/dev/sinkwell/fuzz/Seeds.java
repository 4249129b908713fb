package dev.sinkwell.fuzz;

import static dev.sinkwell.message.ProtobufData.message;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableMap;
import com.google.common.primitives.Bytes;
import dev.sinkwell.events.Event;
import dev.sinkwell.message.AvroData;
import dev.sinkwell.message.ProtobufData;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Valid input of every kind, from which the fuzzers start. {@code main} writes it to a folder for each. */
public final class Seeds {
    record Avro(String schema, String record) {}

    private static final String ROW = AvroData.record("Row", "id", "'long'", "s", "['null','string']");

    static final List<Avro> AVRO = List.of(
            new Avro(ROW, "{'id':1,'s':{'string':'a'}}"),
            new Avro(
                    AvroData.record(
                            "Envelope",
                            "before",
                            "['null'," + ROW + "]",
                            "after",
                            "['null','Row']",
                            "source",
                            AvroData.record("Source", "table", "'string'", "lsn", "'long'"),
                            "op",
                            "'string'"),
                    "{'before':null,'after':{'Row':{'id':1,'s':null}},'source':{'table':'t','lsn':5},'op':'c'}"),
            new Avro(
                    AvroData.record(
                            "Scalars",
                            "id",
                            "'int'",
                            "f",
                            "'float'",
                            "d",
                            "'double'",
                            "ok",
                            "'boolean'",
                            "at",
                            "{'type':'long','logicalType':'timestamp-micros'}",
                            "day",
                            "{'type':'int','connect.name':'io.debezium.time.Date'}",
                            "n",
                            "{'type':'bytes','logicalType':'decimal','precision':9,'scale':2}",
                            "big",
                            "{'type':'bytes','logicalType':'big-decimal'}",
                            "j",
                            "{'type':'string','logicalType':'json'}",
                            "u",
                            "{'type':'fixed','name':'U','size':16,'logicalType':'uuid'}",
                            "long",
                            "{'type':'fixed','name':'D','size':12,'logicalType':'duration'}",
                            "v",
                            AvroData.record("VariableScaleDecimal", "scale", "'int'", "value", "'bytes'"),
                            "civil",
                            AvroData.record("datetime", "date", "'int'", "time", "'long'")),
                    "{'id':1,'f':0.5,'d':1.5,'ok':true,'at':1772323200000000,'day':3,'n':'ab','big':'\\u0002a\\u0002',"
                            + "'j':'[1]','u':'0123456789abcdef','long':'0123456789ab','v':{'scale':2,'value':'ab'},"
                            + "'civil':{'date':1,'time':2}}"),
            new Avro(
                    AvroData.record(
                            "Nested",
                            "id",
                            "['long','string']",
                            "e",
                            "{'type':'enum','name':'E','symbols':['A','B']}",
                            "a",
                            "{'type':'array','items':" + ROW + "}",
                            "m",
                            "{'type':'map','values':{'type':'array','items':['null','int']}}",
                            "next",
                            "['null','Nested']"),
                    "{'id':{'long':1},'e':'B','a':[{'id':1,'s':null}],'m':{'k':[null,{'int':1}]},'next':{'Nested':"
                            + "{'id':{'string':'x'},'e':'A','a':[],'m':{},'next':null}}}"));

    /** By their kinds. Their ids follow those of Avro's. */
    static final Map<String, String> OTHER_SCHEMAS = ImmutableMap.of(
            "PROTOBUF",
                    "syntax = 'proto3'; import 'google/protobuf/timestamp.proto'; import 'confluent/type/decimal.proto';"
                            + " message Row { enum E { A = 0; B = 1; } int64 id = 1; optional string s = 2; repeated uint64 a = 3; map<string, int32> m = 4;"
                            + " google.protobuf.Timestamp at = 5; confluent.type.Decimal n = 6; Row next = 7; oneof either { E e = 8; double f = 9; } }",
            "JSON",
                    "{'type':'object','properties':{'id':{'type':'integer'},'at':{'type':'string','format':'date-time'},"
                            + "'a':{'type':'array','items':{'type':'object','properties':{'f':{'type':['number','null']}}}}}}");

    private Seeds() {}

    public static void main(String[] arguments) throws IOException {
        for (Map.Entry<String, List<byte[]>> fuzzer : Map.of(
                        "MessageFuzzer", messages(), "AvroFuzzer", avro(), "PushFuzzer", pushes())
                .entrySet()) {
            Path folder = Files.createDirectories(Path.of(arguments[0], fuzzer.getKey()));
            for (int i = 0; i < fuzzer.getValue().size(); i++) {
                Files.write(folder.resolve("seed-" + i), fuzzer.getValue().get(i));
            }
        }
    }

    static List<byte[]> messages() throws IOException {
        List<byte[]> seeds = new ArrayList<>();
        for (byte[] text : texts("messages.txt")) {
            seeds.add(variant(0, text));
            seeds.add(variant(1 + seeds.size() / 2 % (Variants.COUNT - 1), text));
        }
        byte[] plain = texts("messages.txt").get(0);
        seeds.add(variant(MessageFuzzer.GZIP, plain));
        seeds.add(variant(0, AvroData.gzipped(plain)));
        seeds.add(variant(0, new String(plain, UTF_8).getBytes(StandardCharsets.UTF_16)));
        seeds.add(variant(MessageFuzzer.KAFKA, "{\"id\":1}\n{\"id\":1}".getBytes(UTF_8)));
        seeds.add(variant(MessageFuzzer.KAFKA + 1, "7\n".getBytes(UTF_8)));
        seeds.add(variant(MessageFuzzer.KAFKA, AvroData.joined(framed(0), new byte[] {'\n'}, framed(1))));
        byte[] protobuf = ProtobufData.framed(
                AVRO.size() + 1,
                1,
                7,
                2,
                "a",
                3,
                new byte[] {1, 2},
                4,
                message(1, "k", 2, 3),
                5,
                message(1, 1772323200L),
                6,
                message(1, new byte[] {9}, 3, 2),
                7,
                message(1, 8, 9, 0.5),
                8,
                1);
        byte[] json = AvroData.joined(
                new byte[] {0, 0, 0, 0, (byte) (AVRO.size() + 2)},
                Event.json("{'id':1,'at':'2026-03-01T00:00:00Z','a':[{'f':0.5}]}")
                        .getBytes(UTF_8));
        for (byte[] record : List.of(protobuf, json)) {
            seeds.add(variant(0, AvroData.joined(record, record)));
            seeds.add(variant(1, record));
        }
        for (int i = 0; i < AVRO.size(); i++) {
            Avro seed = AVRO.get(i);
            seeds.add(variant(0, AvroData.joined(framed(i), framed(i))));
            // The library makes up a marker for each file, and the seeds must be the same in every run.
            byte[] file =
                    AvroData.container(List.of("null", "deflate", "snappy").get(i % 3), seed.schema(), seed.record());
            byte[] marker = Arrays.copyOfRange(file, file.length - 16, file.length);
            for (int at = Bytes.indexOf(file, marker); at >= 0; at = Bytes.indexOf(file, marker)) {
                Arrays.fill(file, at, at + marker.length, (byte) '=');
            }
            seeds.add(variant(0, file));
        }
        return seeds;
    }

    static List<byte[]> avro() throws IOException {
        List<byte[]> seeds = new ArrayList<>();
        for (Avro seed : AVRO) {
            byte[] input = AvroData.joined(
                    Event.json(seed.schema() + "\n").getBytes(UTF_8),
                    AvroData.framed("", seed.schema(), seed.record()));
            seeds.add(variant(0, input));
            seeds.add(variant(1, input));
        }
        return seeds;
    }

    static List<byte[]> pushes() throws IOException {
        List<byte[]> seeds = new ArrayList<>();
        for (byte[] text : texts("pushes.txt")) {
            seeds.add(variant(0, text));
            seeds.add(variant(1, text));
        }
        seeds.add(variant(0, AvroData.gzipped(texts("pushes.txt").get(0))));
        return seeds;
    }

    private static byte[] framed(int seed) throws IOException {
        return AvroData.framed(
                "%010x".formatted(seed + 1),
                AVRO.get(seed).schema(),
                AVRO.get(seed).record());
    }

    private static byte[] variant(int choice, byte[] data) {
        return AvroData.joined(new byte[] {(byte) choice}, data);
    }

    /** The file's paragraphs. */
    private static List<byte[]> texts(String name) throws IOException {
        try (InputStream in = Seeds.class.getResourceAsStream("/fuzz/" + name)) {
            return Stream.of(new String(in.readAllBytes(), UTF_8).split("\n\n"))
                    .map(text -> text.getBytes(UTF_8))
                    .toList();
        }
    }
}
