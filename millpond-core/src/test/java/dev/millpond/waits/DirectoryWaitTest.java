package dev.millpond.waits;

import static dev.millpond.support.Eventually.eventually;
import static dev.millpond.waits.Wakeup.Cause.CLOSED;
import static dev.millpond.waits.Wakeup.Cause.SIGNALLED;
import static dev.millpond.waits.Wakeup.Cause.TIMED_OUT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.millpond.support.Threads;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Waits for a watch service. */
class DirectoryWaitTest extends WatchFixture {
    private WatchService service;
    private Waitable keyReady;

    @BeforeEach
    void openService() throws IOException {
        service = service();
        keyReady = Waitable.of(service);
    }

    @Test
    void theCallbackGetsTheKeyOfTheDirectoryThatChanged() throws Exception {
        directoryWatchedBy(service);
        Path inbox = directoryWatchedBy(service);
        watch.arm(keyReady);

        Files.createFile(inbox.resolve("order"));

        WatchKey key = wakeups.expect(SIGNALLED).key();
        assertThat(key.watchable()).isEqualTo(inbox);
        assertThat(namesIn(key)).containsExactly("order");
    }

    @Test
    void eachWaitTakesAKeyOfItsOwnWhicheverPoolOrAdapterItUses() throws Exception {
        List<Path> directories = List.of(directoryWatchedBy(service), directoryWatchedBy(service));
        armed(pool, Waitable.of(service), wakeups);
        armed(pool(0, 1), Waitable.of(service), wakeups);

        for (Path directory : directories) {
            Files.createFile(directory.resolve("order"));
        }

        assertThat(List.of(wakeups.expect(SIGNALLED), wakeups.expect(SIGNALLED)))
                .map(wakeup -> (Path) wakeup.key().watchable())
                .containsExactlyInAnyOrderElementsOf(directories);
    }

    @Test
    void noKeyIsLostWhileWaitsComeAndGo() throws Exception {
        List<Path> directories = List.of(directoryWatchedBy(service), directoryWatchedBy(service));
        List<String> created = IntStream.range(0, 100).mapToObj(i -> "file" + i).toList();
        Queue<String> seen = new ConcurrentLinkedQueue<>();
        Watch reader = Watch.in(group, wakeup -> {
            seen.addAll(namesIn(wakeup.key()));
            wakeup.key().reset();
        });

        for (int i = 0; i < created.size(); i++) {
            reader.arm(keyReady);
            Files.createFile(directories.get(i % 2).resolve(created.get(i)));
            Threads.spin(i * 2_000L);
            reader.disarm();
            reader.discardPending();
        }

        eventually(() -> {
            reader.arm(keyReady);
            assertThat(seen).containsExactlyInAnyOrderElementsOf(created);
        });
        reader.discardAndClose();
    }

    @Test
    void aZeroTimeOutFindsAKeyThatIsReady() throws Exception {
        Files.createFile(directoryWatchedBy(service).resolve("order"));

        eventually(() -> {
            watch.arm(keyReady, Duration.ZERO);
            watch.drain();
            assertThat(wakeups.causes()).contains(SIGNALLED);
        });
    }

    @Test
    void onceNothingWaitsTheServicesKeysAreTheOwnersAgain() throws Exception {
        Path inbox = directoryWatchedBy(service);
        watch.arm(keyReady, BRIEF);
        wakeups.expect(TIMED_OUT);

        Files.createFile(inbox.resolve("order"));

        assertThat(namesIn(service.take())).containsExactly("order");
    }

    @Test
    void closingTheServiceEndsEachOfItsWaitsOnceAndNoOthers() throws Exception {
        Signal bystander = signal(Kind.DIRECTORY);
        Wakeups unaffected = listen(group, bystander.waitable());
        watch.arm(keyReady, AMPLE);
        Wakeups ofAnotherPool = listen(pool(0, 1), keyReady);

        service.close();

        assertThatIllegalStateException().isThrownBy(wakeups.expect(CLOSED)::key);
        ofAnotherPool.expect(CLOSED);
        bystander.raise();
        unaffected.expect(SIGNALLED);
        assertNoMoreCallbacks();
    }

    @Test
    void aServiceThatIsAlreadyClosedEndsTheWaitAtOnce() throws Exception {
        service.close();

        watch.arm(keyReady);
        watch.arm(keyReady, Duration.ZERO);

        watch.drain();
        assertThat(wakeups.causes()).containsExactly(CLOSED, CLOSED);
    }

    @Test
    void aKeyThatIsGivenBackToAClosedServiceIsNotReported() throws Exception {
        group.pause();
        watch.arm(keyReady);
        Files.createFile(directoryWatchedBy(service).resolve("order"));
        eventually(() -> assertThat(watch.isArmed()).isFalse());
        service.close();

        watch.discardPending();

        listen(pool, keyReady).expect(CLOSED);
    }

    private static List<String> namesIn(WatchKey key) {
        return key.pollEvents().stream()
                .map(event -> event.context().toString())
                .toList();
    }
}
