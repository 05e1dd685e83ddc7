package dev.millpond.testkit;

import static dev.millpond.support.Tasks.NOTHING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millpond.Cancellation;
import dev.millpond.Group;
import dev.millpond.Job;
import dev.millpond.keyed.KeyedExecutor;
import dev.millpond.keyed.KeyedExecutorBuilder;
import dev.millpond.support.Caller;
import dev.millpond.support.Gate;
import dev.millpond.support.Step;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeyedExecutorCapacityTest extends KeyedExecutorFixture {
    private final Group group = group().build();
    private final KeyedExecutorBuilder builder = KeyedExecutor.in(group).name("accounts");

    @Test
    void aFullKeyRefusesEveryKindOfSubmissionAndNoOtherKeyDoes() {
        KeyedExecutor<String> executor = builder.capacityPerKey(2).build();
        Gate gate = block(executor, "alice");
        executor.execute("alice", say("first"));
        executor.execute("alice", say("second"));

        assertRefuses(executor, "alice", "orders", "accounts", "2 pending", "alice", "capacityPerKey");
        executor.execute("bob", say("other"));
        clock.runDue();
        release(gate);

        assertThat(events).containsExactly("other", "first", "second");
        assertThat(executor.offer("alice", NOTHING)).isTrue();
    }

    @Test
    void aFullExecutorRefusesOldKeysAndNewOnesAndRunningTasksTakeNoPlace() {
        KeyedExecutor<String> executor = builder.capacity(3).build();
        Gate alice = block(executor, "alice");
        Gate bob = block(executor, "bob");
        executor.execute("alice", say("alice"));
        executor.execute("bob", say("bob 1"));
        executor.execute("bob", say("bob 2"));

        assertRefuses(executor, "alice", "orders", "accounts", "3 pending", "its capacity");
        assertRefuses(executor, "carol", "3 pending");
        release(alice);
        executor.execute("carol", say("carol"));
        clock.runDue();
        release(bob);

        assertThat(events).containsExactly("alice", "carol", "bob 1", "bob 2");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void cancellingAQueuedJobFreesItsPlaceAtOnce(boolean perKey) {
        KeyedExecutor<String> executor = (perKey ? builder.capacityPerKey(1) : builder.capacity(1)).build();
        Gate gate = block(executor, "a");
        List<Consumer<Job<String>>> cancels = List.of(
                job -> job.cancel(false),
                job -> job.cancel(true),
                job -> assertThat(job.tryCancel()).isEqualTo(Cancellation.CANCELLED),
                job -> job.stage().toCompletableFuture().cancel(false));

        for (Consumer<Job<String>> cancel : cancels) {
            Job<String> job = executor.submit("a", noting("cancelled"));
            assertThat(executor.offer("a", say("refused"))).isFalse();
            cancel.accept(job);
            assertThat(job.isCancelled()).isTrue();
            assertThat(executor.pending()).isZero();
        }
        executor.execute("a", say("kept"));
        release(gate);

        assertThat(events).containsExactly("kept");
        assertThat(gate.interrupts()).isZero();
    }

    @Test
    void cancellingTheOnlyTaskOfAPausedGroupEndsADrain() throws Exception {
        KeyedExecutor<String> executor = builder.build();
        group.pause();
        Job<String> job = executor.submit("a", noting("cancelled"));
        Caller<Boolean> drainer = Caller.blockedIn(() -> executor.drain(Duration.ofHours(1)));

        job.cancel(false);

        assertThat(drainer.result()).isTrue();
        assertThat(group.drain(Duration.ZERO)).isTrue();
        assertBalanced(group.snapshot());
    }

    @Test
    void keyedTasksIgnoreTheGroupsCapacityAndItsLimitOnWaiting() {
        Group tight = group().capacity(1).maxQueueWait(GAP).maxRunTime(LIMIT).build();
        KeyedExecutor<String> executor = KeyedExecutor.in(tight).build();
        tight.pause();
        executor.execute("a", note("a"));
        Job<String> job = executor.submit("b", noting("b"));

        clock.advance(LIMIT);
        assertThat(job.isDone()).isFalse();
        assertThat(tight.offer(note("plain"))).isTrue();
        tight.resume();
        clock.runDue();

        assertThat(events).containsExactlyInAnyOrder("a at PT10S", "b at PT10S", "plain at PT10S");
    }

    private void assertRefuses(KeyedExecutor<String> executor, String key, String... words) {
        int pending = executor.pending();
        List<Step> submissions = List.of(
                () -> executor.execute(key, say("refused")),
                () -> executor.submit(key, noting("refused")),
                () -> executor.submitAsync(key, () -> CompletableFuture.completedFuture(events.add("refused"))));
        for (Step submission : submissions) {
            assertThatThrownBy(submission::run)
                    .isInstanceOf(RejectedExecutionException.class)
                    .hasMessageContainingAll(words);
        }
        assertThat(executor.offer(key, say("refused"))).isFalse();
        assertThat(executor.pending()).isEqualTo(pending);
    }
}
