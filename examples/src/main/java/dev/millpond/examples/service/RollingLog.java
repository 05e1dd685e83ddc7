package dev.millpond.examples.service;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A folder of numbered log files, each of which expires a fixed time after it was written. */
final class RollingLog {
    private final Path folder;
    private final int linesPerFile;
    private final Duration retention;
    private final List<String> unwritten = new ArrayList<>();
    private int filesWritten;
    private int filesDeleted;

    RollingLog(Path folder, int linesPerFile, Duration retention) throws IOException {
        this.folder = Files.createDirectories(folder);
        this.linesPerFile = linesPerFile;
        this.retention = retention;
    }

    synchronized void append(String line) throws IOException {
        unwritten.add(line);
        if (unwritten.size() == linesPerFile) {
            flush();
        }
    }

    synchronized void flush() throws IOException {
        if (!unwritten.isEmpty()) {
            Files.write(folder.resolve(filesWritten + ".log"), unwritten);
            filesWritten++;
            unwritten.clear();
        }
    }

    synchronized void deleteExpired() {
        Instant cutOff = Instant.now().minus(retention);
        try {
            for (Path file : filesOnDisk()) {
                if (Files.getLastModifiedTime(file).toInstant().isBefore(cutOff)) {
                    Files.delete(file);
                    filesDeleted++;
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        notifyAll();
    }

    /** Waits until every file written so far has been deleted, or patience runs out. */
    synchronized void awaitExpiry(Duration patience) throws InterruptedException {
        long deadline = System.nanoTime() + patience.toNanos();
        while (filesDeleted < filesWritten && deadline - System.nanoTime() > 0) {
            NANOSECONDS.timedWait(this, deadline - System.nanoTime());
        }
    }

    synchronized int filesWritten() {
        return filesWritten;
    }

    synchronized int filesDeleted() {
        return filesDeleted;
    }

    List<Path> filesOnDisk() throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.toList();
        }
    }
}
