package dev.sinkwell.entry.sync.state;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Optional;

record FolderState(Path file) implements StateStorage {
    @Override
    public Optional<byte[]> read() throws IOException {
        return Files.exists(file) ? Optional.of(Files.readAllBytes(file)) : Optional.empty();
    }

    @Override
    public void write(byte[] content) throws IOException {
        Path partial = Files.createDirectories(file.getParent()).resolve(file.getFileName() + ".partial");
        Files.write(partial, content);
        try (FileChannel channel = FileChannel.open(partial, StandardOpenOption.WRITE)) {
            channel.force(true);
        }
        Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
    }

    @Override
    public void delete() throws IOException {
        Files.deleteIfExists(file);
    }

    @Override
    public String location() {
        return file.toAbsolutePath().normalize().toString();
    }
}
