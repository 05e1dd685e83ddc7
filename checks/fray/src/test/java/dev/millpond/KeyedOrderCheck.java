package dev.millpond;

import static dev.millpond.model.Threads.dawdle;
import static dev.millpond.model.Threads.race;
import static dev.millpond.model.Threads.settle;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.keyed.KeyedExecutor;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/** A key's next task starts after its last, that one's stage and the gap, and with nothing more needed to wake it. */
class KeyedOrderCheck {
    private static final String KEY = "key";
    private static final Duration GAP = ofSeconds(1);

    @Test
    void submitAgainstTheEndOfAGap() {
        Rig.exploreObjects((rig, group) -> {
            KeyedExecutor<String> executor = KeyedExecutor.in(group).gap(GAP).build();
            Probe second = new Probe();
            Probe third = new Probe();
            executor.execute(KEY, new Probe());
            settle();
            rig.clock.advance(GAP);
            dawdle();
            executor.execute(KEY, second);
            executor.execute(KEY, third);
            rig.assertStarted(second);
            rig.pass(GAP.minusNanos(1));
            assertThat(third.runs()).as("starts within the gap").isZero();
            rig.clock.advance(ofNanos(1));
            executor.drain();
            assertThat(third.runs()).as("starts by the drain").isOne();
        });
    }

    @Test
    void submitAgainstTheStartOfAGapAndShutdown() {
        Rig.exploreObjects((rig, group) -> {
            KeyedExecutor<String> executor = KeyedExecutor.in(group).gap(GAP).build();
            Probe next = new Probe();
            AtomicBoolean accepted = new AtomicBoolean();
            executor.execute(KEY, new Probe());
            dawdle();
            race(() -> accepted.set(executor.offer(KEY, next)), group::shutdown);
            settle();
            assertThat(next.runs()).as("starts within the gap").isZero();
            assertThat(group.isTerminated()).as("terminated within the gap").isNotEqualTo(accepted.get());
            if (accepted.get()) {
                rig.clock.advance(GAP);
                rig.assertStarted(next);
            }
            // The last task's gap must not hold the pool open.
            rig.assertEndsInOrder();
        });
    }

    @Test
    void submitAndCancelAgainstTheEndOfAStage() {
        Rig.exploreObjects((rig, group) -> {
            KeyedExecutor<String> executor = KeyedExecutor.in(group).build();
            CompletableFuture<Void> stage = new CompletableFuture<>();
            List<String> events = new ArrayList<>();
            Job<?> first = executor.submitAsync(KEY, () -> stage);
            Job<?> second = executor.submit(KEY, () -> events.add("second"));
            AtomicBoolean cancelled = new AtomicBoolean();
            dawdle();
            race(
                    () -> {
                        dawdle();
                        events.add("stage");
                        stage.complete(null);
                    },
                    () -> {
                        dawdle();
                        cancelled.set(second.tryCancel() == Cancellation.CANCELLED);
                        executor.execute(KEY, () -> events.add("third"));
                    });
            executor.drain();
            assertThat(events)
                    .as("the order of events")
                    .isEqualTo(cancelled.get() ? List.of("stage", "third") : List.of("stage", "second", "third"));
            assertThat(Verdict.of(first)).isEqualTo(Verdict.COMPLETED);
        });
    }

    @Test
    void waitsForRoomAgainstStartsAndACancel() {
        Rig.exploreObjects((rig, group) -> {
            KeyedExecutor<String> executor =
                    KeyedExecutor.in(group).capacityPerKey(1).build();
            Probe one = new Probe();
            Probe other = new Probe();
            group.pause();
            Job<?> waiting = executor.submit(KEY, () -> null);
            race(() -> executor.put(KEY, one), () -> executor.put(KEY, other), () -> {
                dawdle();
                group.resume();
                waiting.cancel(false);
            });
            rig.assertStarted(one, other);
        });
    }
}
