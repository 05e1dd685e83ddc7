package dev.millpond.testkit;

import static dev.millpond.support.Tasks.named;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.GroupBuilder;
import dev.millpond.Snapshot;
import dev.millpond.keyed.KeyedExecutor;
import dev.millpond.support.Gate;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;

/** What the tests of keyed executors on the clock share. */
abstract class KeyedExecutorFixture extends ClockFixture {
    static final Duration GAP = Duration.ofSeconds(5);

    final GroupBuilder group() {
        return onClock(4).group("orders");
    }

    /** Returns once a task of the key is held at the gate. */
    final Gate block(KeyedExecutor<String> executor, String key) {
        Gate gate = gate();
        int unstarted = executor.pending();
        executor.execute(key, named("blocker", gate::hold));
        clock.runDue();
        assertThat(gate.arrivals()).isEqualTo(1);
        assertThat(executor.pending()).isEqualTo(unstarted);
        return gate;
    }

    /** Returns once the key's turn is held by a stage, with no thread. */
    final CompletableFuture<String> holdTurn(KeyedExecutor<String> executor, String key) {
        var stage = new CompletableFuture<String>();
        executor.submitAsync(key, () -> stage);
        clock.runDue();
        return stage;
    }

    final Callable<String> noting(String name) {
        return () -> {
            note(name).run();
            return name;
        };
    }

    /** A task that adds just its name to the events. */
    final Runnable say(String name) {
        return named(name, () -> events.add(name));
    }

    static void assertBalanced(Snapshot counts) {
        assertThat(counts.accepted())
                .as("%s", counts)
                .isEqualTo(counts.completed() + counts.failed() + counts.cancelled() + counts.expired());
        assertThat(counts.pending() + counts.scheduled()).as("%s", counts).isZero();
    }
}
