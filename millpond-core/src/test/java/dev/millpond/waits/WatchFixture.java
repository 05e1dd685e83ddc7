package dev.millpond.waits;

import static java.nio.channels.SelectionKey.OP_READ;
import static java.nio.file.StandardWatchEventKinds.ENTRY_CREATE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.Group;
import dev.millpond.Pool;
import dev.millpond.support.Fixture;
import dev.millpond.support.Gate;
import dev.millpond.support.Step;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.WatchService;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** A pool of two threads, a watch in a group of that pool, and real things to wait for, which are closed when the test ends. */
abstract class WatchFixture extends Fixture {
    static final Duration AMPLE = Duration.ofHours(1);
    static final Duration BRIEF = Duration.ofMillis(5);
    static final Consumer<Wakeup> IGNORE = wakeup -> {};

    /** A waitable that is not signalled, and the way to signal it once. */
    record Signal(Waitable waitable, Step raising) {
        void raise() throws Exception {
            raising.run();
        }
    }

    final Pool pool = pool(0, 2);
    final Group group = pool.group("watchers").build();
    final Wakeups wakeups = new Wakeups();
    final Watch watch = Watch.in(group, wakeups);

    private final List<AutoCloseable> resources = new CopyOnWriteArrayList<>();

    @TempDir
    private Path scratch;

    static Event alreadySet() {
        return Event.manualReset(true);
    }

    static Event neverSet() {
        return Event.manualReset(false);
    }

    /** Makes a watch and arms it. */
    static Watch armed(Group group, Waitable waitable, Consumer<Wakeup> callback) {
        Watch armed = Watch.in(group, callback);
        armed.arm(waitable);
        return armed;
    }

    /** Arms a new watch, and returns what that hears. */
    static Wakeups listen(Group group, Waitable waitable) {
        var heard = new Wakeups();
        armed(group, waitable, heard);
        return heard;
    }

    /** Returns a watch whose one callback is running, and held at the gate. */
    static Watch heldAt(Gate gate, Group group) {
        Watch held = armed(group, alreadySet(), wakeup -> gate.hold());
        gate.awaitArrivals(1);
        return held;
    }

    /** Checks that {@link #watch} has queued no callback that the test has not expected. */
    final void assertNoMoreCallbacks() throws InterruptedException {
        watch.drain();
        assertThat(wakeups.causes()).isEmpty();
    }

    final Signal signal(Kind kind) throws IOException {
        return switch (kind) {
            case MANUAL_RESET, AUTO_RESET -> {
                Event event = kind == Kind.AUTO_RESET ? Event.autoReset(false) : Event.manualReset(false);
                yield new Signal(event, event::set);
            }
            case PERMITS -> {
                Permits permits = Permits.of(0, 1);
                yield new Signal(permits, permits::release);
            }
            case STAGE -> {
                var stage = new CompletableFuture<String>();
                yield new Signal(Waitable.of(stage), () -> stage.complete("done"));
            }
            case PROCESS -> {
                Process process = process();
                yield new Signal(Waitable.of(process), process.getOutputStream()::close);
            }
            case CHANNEL -> {
                Pipe pipe = pipe();
                yield new Signal(readable(pipe), () -> send(pipe));
            }
            case DIRECTORY -> {
                WatchService service = service();
                Path directory = directoryWatchedBy(service);
                yield new Signal(Waitable.of(service), () -> Files.createFile(directory.resolve("new")));
            }
        };
    }

    /** A process that exits with status 7 once its input is closed. */
    final Process process() throws IOException {
        Process process = new ProcessBuilder("sh", "-c", "read line; exit 7").start();
        resources.add(() -> process.destroyForcibly().waitFor());
        return process;
    }

    /** A pipe whose source does not block. */
    final Pipe pipe() throws IOException {
        Pipe pipe = Pipe.open();
        closeLater(pipe.source()).configureBlocking(false);
        closeLater(pipe.sink());
        return pipe;
    }

    static Waitable readable(Pipe pipe) {
        return Waitable.of(pipe.source(), OP_READ);
    }

    static void send(Pipe pipe) throws IOException {
        assertThat(pipe.sink().write(ByteBuffer.allocate(1))).isOne();
    }

    final WatchService service() throws IOException {
        return closeLater(scratch.getFileSystem().newWatchService());
    }

    /** A new directory whose new entries the service reports. */
    final Path directoryWatchedBy(WatchService service) throws IOException {
        Path directory = Files.createTempDirectory(scratch, "watched");
        directory.register(service, ENTRY_CREATE);
        return directory;
    }

    final Path scratch() {
        return scratch;
    }

    final <C extends Closeable> C closeLater(C resource) {
        resources.add(resource);
        return resource;
    }

    @AfterEach
    final void closeResources() throws Exception {
        for (AutoCloseable resource : resources) {
            resource.close();
        }
    }
}
