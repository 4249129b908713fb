package dev.sinkwell.entry.sync.state;

import java.io.IOException;
import java.util.Optional;

/** Holds one state's bytes. A reader sees a write whole or not at all. */
sealed interface StateStorage permits FolderState, BucketState {
    Optional<byte[]> read() throws IOException;

    void write(byte[] content) throws IOException;

    void delete() throws IOException;

    String location();
}
