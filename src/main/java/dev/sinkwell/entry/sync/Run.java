package dev.sinkwell.entry.sync;

import dev.sinkwell.config.Settings;
import dev.sinkwell.entry.sync.engine.ConnectorProperties;
import dev.sinkwell.entry.sync.event.Outbox;
import dev.sinkwell.entry.sync.event.Target;
import dev.sinkwell.entry.sync.state.State;
import dev.sinkwell.entry.sync.state.StateFile;
import dev.sinkwell.operate.capture.SourceDatabase;
import dev.sinkwell.operate.source.Address;

/** What the parts of a sync share, for as long as it holds the lease. */
record Run(
        Address address,
        Settings settings,
        SourceDatabase database,
        ConnectorProperties properties,
        StateFile file,
        State state,
        Target target,
        Progress progress) {

    void save() {
        file.save(state);
    }

    SourceDatabase.Tables catalog() {
        return database.tables(state.reader);
    }

    Outbox newOutbox() {
        return new Outbox(database, target);
    }
}
