package dev.millpond.testkit;

import static dev.millpond.support.Eventually.awaitTermination;
import static dev.millpond.support.Tasks.NOTHING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.millpond.Group;
import dev.millpond.Job;
import dev.millpond.keyed.KeyedExecutor;
import dev.millpond.keyed.KeyedExecutorBuilder;
import dev.millpond.support.Caller;
import dev.millpond.support.Gate;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.RejectedExecutionException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Submitters that wait for room. */
class KeyedExecutorPutTest extends KeyedExecutorFixture {
    private static final Duration HOUR = Duration.ofHours(1);

    private final Group group = group().limit(3).build();

    private KeyedExecutor<String> withOnePlace(boolean perKey) {
        KeyedExecutorBuilder builder = KeyedExecutor.in(group);
        return (perKey ? builder.capacityPerKey(1) : builder.capacity(1)).build();
    }

    private Caller<String> blockedPut(KeyedExecutor<String> executor, String key, String name) {
        return Caller.blockedIn(() -> {
            executor.put(key, say(name));
            return name;
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void everyWaitingSubmitterGetsInAsTasksStart(boolean perKey) throws Exception {
        KeyedExecutor<String> executor = withOnePlace(perKey);
        Gate gate = block(executor, "a");
        executor.execute("a", say("queued"));
        Caller<String> putter = blockedPut(executor, "a", "put");
        Caller<Boolean> offerer = Caller.blockedIn(() -> executor.offer("a", say("offered"), HOUR));
        assertThat(executor.offer("a", say("impatient"), Duration.ofMillis(1))).isFalse();
        assertThat(executor.pending()).isEqualTo(1);

        gate.open();

        putter.result();
        assertThat(offerer.result()).isTrue();
        executor.drain();
        assertThat(events).startsWith("queued").containsExactlyInAnyOrder("queued", "put", "offered");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aCancelOrADiscardLetsASubmitterIn(boolean perKey) throws Exception {
        KeyedExecutor<String> executor = withOnePlace(perKey);
        group.pause();
        Job<String> job = executor.submit("a", noting("cancelled"));

        Caller<String> first = blockedPut(executor, "a", "discarded");
        job.cancel(false);
        first.result();
        Caller<String> second = blockedPut(executor, "a", "kept");
        executor.discardPending();
        second.result();

        finish(group);
        assertThat(events).containsExactly("kept");
    }

    @Test
    void aSubmitterThatWaitsForOneKeyHoldsUpNoneThatWaitsForAnother() throws Exception {
        KeyedExecutor<String> executor = withOnePlace(true);
        block(executor, "stuck");
        Gate gate = block(executor, "moving");
        executor.execute("stuck", NOTHING);
        executor.execute("moving", NOTHING);
        Caller<String> stuck = blockedPut(executor, "stuck", "stuck");
        Caller<String> moving = blockedPut(executor, "moving", "moving");

        gate.open();

        moving.result();
        assertThat(stuck.isDone()).isFalse();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anInterruptOrAShutdownEndsTheWaitAndTheTaskNeverRuns(boolean perKey) throws Exception {
        KeyedExecutor<String> executor = withOnePlace(perKey);
        Gate gate = block(executor, "a");
        executor.execute("a", say("queued"));
        Caller<String> interrupted = blockedPut(executor, "a", "interrupted");
        Caller<String> putter = blockedPut(executor, "a", "put");
        Caller<Boolean> offerer = Caller.blockedIn(() -> executor.offer("a", say("offered"), HOUR));

        interrupted.interrupt();
        assertThat(interrupted.failure()).isInstanceOf(InterruptedException.class);
        group.shutdown();

        assertThat(putter.failure()).isInstanceOf(RejectedExecutionException.class);
        assertThat(offerer.result()).isFalse();
        gate.open();
        awaitTermination(group);
        assertThat(events).containsExactly("queued");
    }

    @Test
    void aCallbackThatCouldBeWaitingForItselfIsRefusedInstead() throws Exception {
        KeyedExecutor<String> executor = withOnePlace(true);
        block(executor, "full");
        executor.execute("full", NOTHING);
        Callable<Throwable> put = () -> catchThrowable(() -> executor.put("full", NOTHING));

        Job<Throwable> own = executor.submit("own", put);
        Job<Throwable> underTheLimit = group.submit(put);
        clock.runDue();

        assertThat(own.get()).isInstanceOf(RejectedExecutionException.class);
        assertThat(underTheLimit.get()).isInstanceOf(RejectedExecutionException.class);
    }
}
