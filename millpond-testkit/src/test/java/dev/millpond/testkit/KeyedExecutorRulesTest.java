package dev.millpond.testkit;

import static dev.millpond.support.Eventually.eventually;
import static dev.millpond.support.Tasks.NOTHING;
import static dev.millpond.support.Tasks.named;
import static dev.millpond.support.Tasks.throwing;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.millpond.Callback;
import dev.millpond.Cancellation;
import dev.millpond.ContextHook;
import dev.millpond.Group;
import dev.millpond.Job;
import dev.millpond.Snapshot;
import dev.millpond.keyed.KeyedExecutor;
import dev.millpond.support.Failures;
import dev.millpond.support.Gate;
import dev.millpond.testkit.Venue.Rules;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Keyed tasks keep their group's rules. */
class KeyedExecutorRulesTest extends KeyedExecutorFixture {
    private static final ThreadLocal<String> USER = ThreadLocal.withInitial(() -> "nobody");

    @InEveryVenue
    void aPauseTakesEffectBetweenTwoTasksOfAKey(Venue venue) {
        Group group = open(venue);
        KeyedExecutor<String> executor = KeyedExecutor.in(group).build();
        Gate gate = block(executor, "a");
        executor.execute("a", note("behind"));

        group.pause();
        executor.execute("b", note("new"));
        release(gate);
        clock.advance(LIMIT);
        group.resume();
        clock.runDue();

        assertThat(events).containsExactlyInAnyOrder("behind at PT10S", "new at PT10S");
    }

    @Test
    void keysShareTheLimitOfAGroupAboveWithOrdinaryTasksAndFollowItsChanges() {
        Group parent = group().limit(2).build();
        KeyedExecutor<Integer> executor =
                KeyedExecutor.in(parent.group("child").build()).build();
        occupy(parent, 1);
        Gate gate = gate();
        IntStream.range(0, 4).forEach(key -> executor.execute(key, gate::hold));

        clock.runDue();
        assertThat(gate.arrivals()).isEqualTo(1);
        parent.setLimit(3);
        clock.runDue();
        assertThat(gate.arrivals()).isEqualTo(2);
    }

    @InEverySerialVenue
    void aKeyThatIsNeverIdleLetsOrdinaryTasksHaveTheLoop(Venue venue) throws Exception {
        Group loop = open(venue);
        KeyedExecutor<String> executor = KeyedExecutor.in(loop).build();
        var stop = new AtomicBoolean();
        executor.execute("hot", new Runnable() {
            @Override
            public void run() {
                if (!stop.get()) {
                    executor.execute("hot", this);
                }
            }
        });

        try {
            executor.submit("other", () -> "the key is under way").get();
            assertThat(loop.submit(() -> "ordinary").get()).isEqualTo("ordinary");
        } finally {
            stop.set(true);
        }
        executor.drain();
    }

    @InEverySerialVenue
    void keyedAndOrdinaryTasksNeverOverlapInALoop(Venue venue) {
        Group loop = open(venue);
        KeyedExecutor<String> executor = KeyedExecutor.in(loop).build();

        Gate keyed = block(executor, "a");
        loop.execute(note("ordinary"));
        clock.advance(GAP);
        release(keyed);
        Gate ordinary = block(venue, loop);
        executor.execute("a", note("keyed"));
        clock.advance(GAP);
        release(ordinary);

        assertThat(events).containsExactly("ordinary at PT5S", "keyed at PT10S");
    }

    @Test
    void aPinnedGroupRunsEveryKeyOnItsThread() {
        KeyedExecutor<String> executor =
                KeyedExecutor.in(open(Venue.PINNED_LOOP)).gap(GAP).build();
        CompletableFuture<String> stage = holdTurn(executor, "a");
        for (String key : List.of("a", "b", "b")) {
            executor.execute(key, () -> events.add(Thread.currentThread().getName()));
        }

        stage.complete("reply");
        clock.advance(LIMIT);

        assertThat(events).containsExactly("pinned", "pinned", "pinned");
    }

    @Test
    void eachTaskRunsInItsOwnSubmittersContext() {
        ContextHook hook = () -> {
            String captured = USER.get();
            return () -> {
                USER.set(captured);
                return () -> events.add("left " + captured);
            };
        };
        KeyedExecutor<String> executor =
                KeyedExecutor.in(group().context(hook).build()).build();
        Gate gate = block(executor, "a");

        USER.set("ann");
        executor.execute("a", () -> events.add(USER.get()));
        USER.set("bob");
        executor.submit("a", () -> events.add(USER.get()));
        USER.set("cy");
        executor.submitAsync("a", () -> CompletableFuture.completedFuture(events.add(USER.get())));
        USER.remove();
        release(gate);

        assertThat(events).containsExactly("left nobody", "ann", "left ann", "bob", "left bob", "cy", "left cy");
    }

    @InEveryVenue
    void aTaskThatRunsTooLongIsInterruptedButKeepsItsTurnUntilItReturns(Venue venue) {
        Group group = open(venue, Rules.maxRunTime(LIMIT));
        KeyedExecutor<String> executor = KeyedExecutor.in(group).build();
        Gate gate = gate();
        Job<String> slow = executor.submit("a", () -> {
            gate.holdThroughInterrupts();
            return "late";
        });
        executor.execute("a", note("next"));

        assertTimesOutAfter(LIMIT, slow);
        gate.awaitInterrupts(1);
        clock.advance(GAP);
        release(gate);

        assertThat(events).containsExactly("next at PT15S");
        assertThat(group.snapshot().expired()).isEqualTo(1);
        assertBalanced(group.snapshot());
    }

    @Test
    void eachTaskHasTheWholeRunTimeAndOneWithoutAJobIsReported() {
        KeyedExecutor<String> executor =
                KeyedExecutor.in(group().maxRunTime(LIMIT).build()).build();
        Gate first = block(executor, "a");
        executor.execute("a", named("slow", gate()::hold));
        executor.execute("a", note("next"));

        clock.advance(GAP);
        release(first);
        clock.advance(LIMIT);

        eventually(() -> assertThat(events).containsExactly("next at PT15S"));
        Failures.Failure report = failures.awaitOnly();
        assertThat(report.task()).isEqualTo("slow");
        assertThat(report.cause()).isInstanceOf(TimeoutException.class);
    }

    @InEveryVenue
    void anInterruptingCancelReachesItsTaskAndNotTheNext(Venue venue) throws Exception {
        KeyedExecutor<String> executor = KeyedExecutor.in(open(venue)).build();
        Gate gate = gate();
        Job<String> job = executor.submit("a", () -> {
            gate.hold();
            Thread.currentThread().interrupt();
            return "late";
        });
        Job<Boolean> next = executor.submit("a", Thread::interrupted);
        clock.runDue();

        assertThat(job.tryCancel()).isEqualTo(Cancellation.RUNNING);
        assertThat(job.cancel(true)).isTrue();

        assertThat(next.get()).isFalse();
        assertThat(gate.interrupts()).isEqualTo(1);
    }

    @Test
    void anInterruptThatATaskLeavesSetDoesNotReachTheNext() throws Exception {
        KeyedExecutor<String> executor = KeyedExecutor.in(group().build()).build();
        Gate gate = block(executor, "a");
        executor.execute("a", () -> Thread.currentThread().interrupt());
        Job<Boolean> next = executor.submit("a", Thread::interrupted);

        gate.open();

        assertThat(next.get()).isFalse();
    }

    @Test
    void eachTaskHasItsOwnCallbackWhoseActionsRunBeforeTheNextTask() throws Exception {
        Group group = group().build();
        KeyedExecutor<String> executor = KeyedExecutor.in(group).build();
        Gate gate = block(executor, "a");
        var earlier = new AtomicReference<Callback>();
        executor.execute("a", () -> {
            earlier.set(group.currentCallback());
            earlier.get().onReturn(() -> events.add("returned"));
        });
        Job<Boolean> next = executor.submit("a", () -> {
            assertThat(group.currentCallback().group()).isSameAs(group);
            assertThat(group.currentCallback().source()).containsSame(executor);
            assertThatIllegalStateException().isThrownBy(earlier.get()::source);
            return events.add("next");
        });

        gate.open();

        assertThat(next.get()).isTrue();
        assertThat(events).containsExactly("returned", "next");
        assertThat(failures.reported()).isEmpty();
    }

    @Test
    void disassociatingGivesUpNeitherTheTurnNorTheDrain() throws Exception {
        Group group = group().build();
        KeyedExecutor<String> executor = KeyedExecutor.in(group).build();
        Gate gate = gate();
        executor.execute("a", () -> {
            group.currentCallback().disassociate();
            gate.hold();
        });
        clock.runDue();
        assertThat(executor.drain(Duration.ZERO)).isFalse();

        executor.execute("a", note("next"));
        clock.advance(LIMIT);
        release(gate);

        assertThat(events).containsExactly("next at PT10S");
    }

    @InEveryVenue
    void snapshotsCountEachTaskThatStartedOnce(Venue venue) throws Exception {
        Group group = open(venue);
        KeyedExecutor<String> executor = KeyedExecutor.in(group).build();
        Gate gate = block(executor, "a");
        IntStream.range(0, 2_000).forEach(i -> executor.execute("key " + i % 3, NOTHING));
        executor.execute("a", throwing(new IOException("reported")));
        executor.submitAsync("a", () -> CompletableFuture.failedFuture(new IOException("held")));
        executor.submitAsync("a", () -> CompletableFuture.completedFuture("done"));
        executor.submit("a", noting("never started")).cancel(false);

        release(gate);
        group.drain();

        assertThat(group.snapshot())
                .extracting(Snapshot::accepted, Snapshot::completed, Snapshot::failed)
                .containsExactly(2_004L, 2_002L, 2L);
        assertBalanced(group.snapshot());
    }
}
