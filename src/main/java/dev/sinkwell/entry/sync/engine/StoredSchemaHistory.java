package dev.sinkwell.entry.sync.engine;

import static java.util.Objects.requireNonNull;

import dev.sinkwell.operate.capture.MySqlDatabase;
import io.debezium.config.Configuration;
import io.debezium.document.Document;
import io.debezium.document.DocumentReader;
import io.debezium.document.DocumentWriter;
import io.debezium.relational.history.AbstractSchemaHistory;
import io.debezium.relational.history.HistoryRecord;
import io.debezium.relational.history.HistoryRecordComparator;
import io.debezium.relational.history.SchemaHistoryListener;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** MySQL's statements so far, from which Debezium knows the columns of a binlog's rows. They are stored with the position. */
public final class StoredSchemaHistory extends AbstractSchemaHistory {
    static final String READER = "schema.history.internal.sinkwell.reader";

    /** Debezium makes the instances, so this is the only way to reach them. */
    private static final Map<String, List<HistoryRecord>> BY_READER = new ConcurrentHashMap<>();

    private List<HistoryRecord> records = List.of();

    /** For the reader's next engine. */
    public static void load(String reader, List<String> stored) {
        List<HistoryRecord> records = Collections.synchronizedList(new ArrayList<>());
        try {
            for (String record : stored) {
                records.add(new HistoryRecord(DocumentReader.defaultReader().read(record)));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        BY_READER.put(reader, records);
    }

    /** The engine reads ahead, and would read the later ones again. */
    public static List<String> until(String reader, Map<String, Object> position) {
        List<String> texts = new ArrayList<>();
        try {
            for (HistoryRecord record : List.copyOf(BY_READER.getOrDefault(reader, List.of()))) {
                Document at = record.document().getDocument(HistoryRecord.Fields.POSITION);
                Map<String, Object> place = Map.of("file", at.getString("file"), "pos", at.getNumber("pos"));
                if (MySqlDatabase.LOG_ORDER.compare(place, position) <= 0) {
                    texts.add(DocumentWriter.defaultWriter().write(record.document()));
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return texts;
    }

    @Override
    public void configure(
            Configuration config,
            HistoryRecordComparator comparator,
            SchemaHistoryListener listener,
            boolean catalogFirst) {
        HistoryRecordComparator takesAll = new HistoryRecordComparator() {
            @Override
            protected boolean isPositionAtOrBefore(Document recorded, Document wanted) {
                return true;
            }
        };
        super.configure(config, takesAll, listener, catalogFirst);
        records = requireNonNull(BY_READER.get(config.getString(READER)));
    }

    @Override
    protected void storeRecord(HistoryRecord record) {
        records.add(record);
    }

    @Override
    protected void recoverRecords(Consumer<HistoryRecord> consumer) {
        List.copyOf(records).forEach(consumer);
    }

    @Override
    public boolean exists() {
        return !records.isEmpty();
    }

    @Override
    public boolean storageExists() {
        return true;
    }
}
