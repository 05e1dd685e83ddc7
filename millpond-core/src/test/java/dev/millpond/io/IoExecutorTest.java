package dev.millpond.io;

import static dev.millpond.support.Eventually.awaitTermination;
import static dev.millpond.support.Eventually.awaitZero;
import static dev.millpond.support.Eventually.eventually;
import static dev.millpond.support.Tasks.NOTHING;
import static dev.millpond.support.Tasks.named;
import static dev.millpond.support.Tasks.throwing;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.Group;
import dev.millpond.Job;
import dev.millpond.Pool;
import dev.millpond.support.Caller;
import dev.millpond.support.Failures;
import dev.millpond.support.Gate;
import dev.millpond.support.Threads;
import java.nio.channels.AsynchronousChannelGroup;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.CompletionHandler;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IoExecutorTest extends IoFixture {
    private record Handler(CompletableFuture<Thread> ranOn) implements CompletionHandler<Integer, Void> {
        Handler() {
            this(new CompletableFuture<>());
        }

        @Override
        public void completed(Integer bytes, Void unused) {
            ranOn.complete(Thread.currentThread());
        }

        @Override
        public void failed(Throwable failure, Void unused) {
            ranOn.completeExceptionally(failure);
        }
    }

    @Test
    void aSocketsHandlerRunsOnAWorker() throws Exception {
        Link link = link(channelsOn(group));
        var handler = new Handler();

        link.near().read(room(), null, handler);
        link.send("x");

        assertThat(handler.ranOn().get()).isIn(Threads.workersOf(pool));
    }

    @Test
    void aFilesHandlerRunsOnAWorker() throws Exception {
        var handler = new Handler();

        fileOn(group).write(bytes("x"), 0, null, handler);

        assertThat(handler.ranOn().get()).isIn(Threads.workersOf(pool));
    }

    @Test
    void anOpenChannelGroupLeavesNoTaskRunning() throws Exception {
        link(channelsOn(group)).near().read(room(), null, new Handler());

        group.close();

        assertThat(group.isTerminated()).isTrue();
    }

    @Test
    void aFullGroupTakesItsTasks() throws Exception {
        Group full = pool.group("full").limit(1).capacity(1).build();
        Gate gate = occupy(full, 1);
        full.execute(NOTHING);
        assertThat(full.offer(NOTHING)).isFalse();

        Future<Boolean> handler = Io.executor(full).submit(full::isCurrent);
        gate.open();

        assertThat(handler.get()).isTrue();
    }

    @Test
    void itsTasksOutlastTheLimitOnWaiting() throws Exception {
        Group hasty = pool.group("hasty")
                .maxQueueWait(Duration.ofMillis(1))
                .errorHandler(failures)
                .build();
        hasty.pause();
        Future<String> handler = Io.executor(hasty).submit(() -> "ran");
        Job<?> younger = hasty.submit(NOTHING);
        eventually(() -> assertThat(younger.isDone()).isTrue());

        hasty.resume();

        assertThat(handler.get()).isEqualTo("ran");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void noDiscardOrShutdownLosesItsTasks(boolean onThePool) throws Exception {
        Group host = onThePool ? pool : group;
        ExecutorService executor = Io.executor(host);
        Gate gate = gate();
        host.execute(gate::holdThroughInterrupts);
        host.execute(gate::holdThroughInterrupts);
        gate.awaitArrivals(2);
        Future<Boolean> before = executor.submit(host::isCurrent);

        assertThat(host.discardPending()).isEmpty();
        assertThat(host.shutdownNow()).isEmpty();
        Future<String> after = executor.submit(() -> "ran");
        gate.open();

        awaitTermination(host);
        assertThat(before.get()).isTrue();
        assertThat(after.get()).isEqualTo("ran");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aChainOfHandlersGoesOnButDoesNotHoldUpAForcedStop(boolean onThePool) throws Exception {
        Group host = onThePool ? pool : group;
        ExecutorService executor = Io.executor(host);
        var ended = new CountDownLatch(1);
        executor.execute(new Runnable() {
            @Override
            public void run() {
                if (host.isTerminated()) {
                    ended.countDown();
                } else {
                    executor.execute(this);
                }
            }
        });

        host.shutdownNow();

        awaitZero(ended);
    }

    @Test
    void onceItsGroupHasTerminatedItsTasksRunInTheOneAbove() throws Exception {
        Group child = group.group("child").build();
        ExecutorService executor = Io.executor(child);
        child.close();

        assertThat(executor.submit(() -> group.currentCallback().group()).get()).isSameAs(group);
        assertThat(child.isTerminated()).isTrue();
    }

    @Test
    void aCompletionAfterThePoolHasTerminatedRunsOnAThreadThatThenEnds() throws Exception {
        Link link = link(channelsOn(group));
        var handler = new Handler();
        link.near().read(room(), null, handler);
        pool.close();

        link.send("late");

        Thread temporary = handler.ranOn().get();
        assertThat(temporary.getName()).isEqualTo("io-late-completion");
        temporary.join();
        assertThat(pool.isTerminated()).isTrue();
    }

    @Test
    void everyTaskThatRacesWithThePoolsEndRunsOnce() throws Exception {
        for (int round = 0; round < 40; round++) {
            Pool ending = pool(0, 2);
            ExecutorService executor =
                    Io.executor(round % 2 == 0 ? ending : ending.group("host").build());
            Caller<?> stopper = Caller.start(ending::shutdownNow);
            var runs = new AtomicInteger();
            for (int i = 0; i < 10; i++) {
                executor.submit(runs::incrementAndGet).get();
            }
            stopper.result();

            finish(executor);
            awaitTermination(ending);
            assertThat(runs).hasValue(10);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void whatATaskThrowsGoesToTheErrorHandler(boolean afterThePool) throws Exception {
        ExecutorService executor =
                Io.executor(pool.group("host").errorHandler(failures).build());
        var bug = new IllegalStateException("bug");
        if (afterThePool) {
            pool.close();
        }

        executor.execute(named("handler", throwing(bug)));

        assertThat(failures.awaitOnly()).isEqualTo(new Failures.Failure("handler", bug));
        finish(executor);
    }

    @Test
    void itTerminatesAfterItsOwnTasksAndLeavesTheGroupAlone() throws Exception {
        ExecutorService executor = Io.executor(group);
        Gate others = occupy(group, 1);
        Gate own = occupy(executor, 1);
        Future<?> pending = executor.submit(NOTHING);

        assertThat(executor.shutdownNow()).isEmpty();
        assertThat(executor.isShutdown()).isTrue();
        assertThat(executor.isTerminated()).isFalse();
        own.open();

        awaitTermination(executor);
        assertThat(pending.get()).isNull();
        assertThat(own.interrupts() + others.interrupts()).isZero();
        assertThat(group.submit(() -> "open").get()).isEqualTo("open");
    }

    @Test
    void aChannelGroupTerminatesOnceItsLastChannelIsClosed() throws Exception {
        AsynchronousChannelGroup channels = channelsOn(pool);
        SocketIo<String> io = reading(group, link(channels));
        channels.shutdown();
        assertThat(channels.isTerminated()).isFalse();

        // The JDK shuts the executor down first, and only then hands it the read's failure.
        io.close();

        assertThat(channels.awaitTermination(30, SECONDS)).isTrue();
        assertThat(completions.awaitOnly().failure()).isInstanceOf(ClosedChannelException.class);
        assertThat(pool.isShutdown()).isFalse();
    }
}
