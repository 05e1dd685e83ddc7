package dev.millpond.waits;

import static dev.millpond.support.Eventually.awaitTermination;
import static dev.millpond.support.Eventually.awaitZero;
import static dev.millpond.support.Eventually.eventually;
import static dev.millpond.waits.Wakeup.Cause.SIGNALLED;
import static dev.millpond.waits.Wakeup.Cause.TIMED_OUT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.Pool;
import dev.millpond.support.Gate;
import dev.millpond.support.Threads;
import java.io.IOException;
import java.nio.channels.Pipe;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.WatchService;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The threads and selectors that waits need, and what they can do without. */
class WaitThreadsTest extends WatchFixture {
    @Test
    @Tag("once")
    void aHundredThousandArmedWaitsNeedNoMoreThreadsThanOneAndNoWorker() throws Exception {
        Pool single = pool(1, 1);
        Event shared = Event.manualReset(false);
        var signalled = new CountDownLatch(50_000);
        Watch.in(single, IGNORE).arm(neverSet(), AMPLE);
        Set<Thread> withOne = Thread.getAllStackTraces().keySet();

        for (int i = 0; i < 50_000; i++) {
            armed(single, shared, wakeup -> signalled.countDown());
            Watch.in(single, IGNORE).arm(Permits.of(0, 1), AMPLE);
        }

        assertLibraryRunsOnlyOn(withOne);
        assertThat(single.submit(() -> "served").get()).isEqualTo("served");
        shared.set();
        awaitZero(signalled);
    }

    @Test
    void allOfAPoolsChannelsShareOneThread() throws Exception {
        List<Pipe> pipes = new ArrayList<>();
        for (int i = 0; i < 70; i++) {
            pipes.add(pipe());
            armed(pool.group("connection " + i).build(), readable(pipes.get(i)), wakeups);
        }

        assertThat(listenersOf(pool)).hasSize(1);
        for (Pipe pipe : pipes) {
            send(pipe);
            wakeups.expect(SIGNALLED);
        }
    }

    @Test
    void aWatchServiceHasOneThreadForAllItsDirectoriesWaitsAndPoolsAndThatDoesNotPoll() throws Exception {
        WatchService service = service();
        Pool other = pool(0, 1);
        for (int i = 0; i < 5; i++) {
            directoryWatchedBy(service);
            armed(pool, Waitable.of(service), IGNORE);
            armed(other, Waitable.of(service), IGNORE);
        }

        assertThat(listenersOf(other)).isEmpty();
        assertThat(listenersOf(pool))
                .singleElement()
                .satisfies(listener ->
                        eventually(() -> assertThat(listener.getState()).isEqualTo(Thread.State.WAITING)));
    }

    @Test
    void aProcessTakesNoThreadBeyondTheOneThatTheJdkGaveIt() throws Exception {
        Pool single = pool(1, 1);
        armed(single, neverSet(), IGNORE);
        List<Process> processes = List.of(process(), process(), process());
        Set<Thread> before = Thread.getAllStackTraces().keySet();

        processes.forEach(process -> armed(single, Waitable.of(process), IGNORE));

        assertLibraryRunsOnlyOn(before);
        assertThat(single.submit(() -> "served").get()).isEqualTo("served");
    }

    @ParameterizedTest
    @EnumSource(names = {"CHANNEL", "DIRECTORY"})
    void aListenerLeavesAfterTheKeepAliveAndComesBackForTheNextWait(Kind kind) throws Exception {
        Pool quick = build(Pool.builder().keepAlive(BRIEF));
        Signal signal = signal(kind);
        Watch waiting = armed(quick, signal.waitable(), wakeups);
        assertThat(listenersOf(quick)).hasSize(1);

        waiting.disarm();
        eventually(() -> assertThat(Threads.of(quick.name())).isEmpty());

        waiting.arm(signal.waitable());
        signal.raise();
        wakeups.expect(SIGNALLED);
    }

    @ParameterizedTest
    @ValueSource(strings = {"close", "grace", "discardAndClose", "shutdownNow"})
    void aTerminatedPoolHasNoThreadAndHoldsNoChannel(String way) throws Exception {
        Pipe pipe = pipe();
        armed(group, readable(pipe), wakeups);
        for (Kind kind : Kind.values()) {
            Watch.in(group, wakeups).arm(signal(kind).waitable(), AMPLE);
        }
        Watch.in(pool, wakeups).arm(neverSet(), Instant.now().plus(AMPLE));
        assertThat(listenersOf(pool)).hasSize(2);

        switch (way) {
            case "close" -> pool.close();
            case "grace" -> pool.close(AMPLE.multipliedBy(2));
            case "discardAndClose" -> pool.discardAndClose();
            default -> pool.shutdownNow();
        }
        awaitTermination(pool);

        assertThat(Threads.of(pool.name())).isEmpty();
        assertThat(pipe.source().isRegistered()).isFalse();
        assertThat(pipe.source().isOpen()).isTrue();
        assertThat(wakeups.causes()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource(names = {"CHANNEL", "DIRECTORY"})
    void anIdleListenerDoesNotHoldUpTermination(Kind kind) throws Exception {
        Pool patient = build(Pool.builder().keepAlive(AMPLE));
        Signal signal = signal(kind);
        Wakeups heard = listen(patient, signal.waitable());
        signal.raise();
        heard.expect(SIGNALLED);

        finish(patient);

        assertThat(Threads.of(patient.name())).isEmpty();
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aTerminatedPoolHasNoOpenSelector() throws Exception {
        Waitable readable = readable(pipe());
        Set<Path> before = openSelectors();
        watch.arm(readable, Duration.ZERO);
        watch.arm(readable);
        assertThat(openSelectors()).filteredOn(open -> !before.contains(open)).hasSize(1);

        finish(pool);

        assertThat(openSelectors()).isSubsetOf(before);
    }

    @Test
    void aWatchServicesThreadPassesFromPoolToPoolAsEachEnds() throws Exception {
        Signal signal = signal(Kind.DIRECTORY);
        List<Pool> ending = List.of(pool(0, 1), pool(0, 1));
        ending.forEach(home -> armed(home, signal.waitable(), IGNORE));
        watch.arm(signal.waitable());

        for (Pool host : ending) {
            assertThat(listenersOf(host)).hasSize(1);
            finish(host);
            assertThat(Threads.of(host.name())).isEmpty();
        }

        assertThat(listenersOf(pool)).hasSize(1);
        signal.raise();
        wakeups.expect(SIGNALLED);
    }

    @Test
    void aPoolOfOneThreadRunsEveryKindOfCallbackOnThatThread() throws Exception {
        Pool single = pool(1, 1);
        Thread worker = single.submit(Thread::currentThread).get();
        List<Thread> runners = new CopyOnWriteArrayList<>();
        Watch noting = Watch.in(single, wakeup -> {
            runners.add(Thread.currentThread());
            wakeups.accept(wakeup);
        });

        for (Kind kind : Kind.values()) {
            Signal signal = signal(kind);
            noting.arm(signal.waitable(), BRIEF);
            wakeups.expect(TIMED_OUT);
            noting.arm(signal.waitable());
            signal.raise();
            wakeups.expect(SIGNALLED);
        }

        assertThat(runners).containsOnly(worker);
    }

    @ForEveryKind
    void signalsAndTimeOutsAreQueuedWhileEveryWorkerIsBlocked(Kind kind) throws Exception {
        Gate workers = occupy(pool, 2);
        Signal signal = signal(kind);

        watch.arm(signal.waitable(), BRIEF);
        eventually(() -> assertThat(pool.snapshot().pending()).isOne());
        watch.arm(signal.waitable());
        signal.raise();
        eventually(() -> assertThat(pool.snapshot().pending()).isEqualTo(2));
        assertThat(wakeups.causes()).isEmpty();

        workers.open();
        wakeups.expect(TIMED_OUT);
        wakeups.expect(SIGNALLED);
    }

    /** Threads of the JDK's own come and go, such as those that announce the exit of an earlier test's process. */
    private static void assertLibraryRunsOnlyOn(Set<Thread> known) {
        eventually(() -> assertThat(Thread.getAllStackTraces().entrySet())
                .filteredOn(thread -> !known.contains(thread.getKey()))
                .noneMatch(thread -> thread.getKey().getName().startsWith("millpond")
                        || Arrays.toString(thread.getValue()).contains("dev.millpond")));
    }

    private static List<Thread> listenersOf(Pool pool) {
        return Threads.of(pool.name()).stream()
                .filter(thread -> thread.getName().matches(".*-(selector|watcher)"))
                .toList();
    }

    /** This JVM's file descriptors that are selectors. */
    private static Set<Path> openSelectors() throws IOException {
        Set<Path> selectors = new HashSet<>();
        try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"))) {
            for (Path descriptor : descriptors.toList()) {
                try {
                    if (Files.readSymbolicLink(descriptor).toString().contains("eventpoll")) {
                        selectors.add(descriptor);
                    }
                } catch (NoSuchFileException closedMeanwhile) {
                    // It is not open, which is all that is asked.
                }
            }
        }
        return selectors;
    }
}
