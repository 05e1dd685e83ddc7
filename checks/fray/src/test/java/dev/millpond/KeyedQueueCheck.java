package dev.millpond;

import static dev.millpond.model.Threads.dawdle;
import static dev.millpond.model.Threads.race;
import static dev.millpond.model.Threads.settle;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.keyed.KeyedQueue;
import dev.millpond.keyed.KeyedQueueBuilder;
import dev.millpond.keyed.Ticket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Whatever races with a keyed task, it is refused or ends in exactly one way, and never runs beside another with its key. */
class KeyedQueueCheck {
    private static final Duration TIMEOUT = ofSeconds(2);
    private static final Duration HOLD = ofSeconds(1);

    enum Close {
        CLOSE,
        CLOSE_NOW,
        GROUP_SHUTDOWN,
        GROUP_DISCARD;

        void apply(Ledger ledger, Group group) throws InterruptedException {
            switch (this) {
                case CLOSE -> ledger.queue.close();
                case CLOSE_NOW -> ledger.handedBack(ledger.queue.closeNow());
                case GROUP_SHUTDOWN -> {
                    group.shutdown();
                    Rig.awaitTermination(group);
                }
                case GROUP_DISCARD ->
                    ledger.handedBack(group.discardAndClose().discarded().stream()
                            .map(TaskInfo::task)
                            .toList());
            }
        }
    }

    @Test
    void addAgainstAnEndingShift() {
        Setting.CHILD_OF_A_LIMITED_PARENT.explore((rig, group) -> addAsATaskEnds(KeyedQueue.in(group), "other"));
    }

    @Test
    void addOfARunningKeyAgainstItsEnd() {
        Rig.exploreObjects((rig, group) -> addAsATaskEnds(KeyedQueue.in(group), "key"));
    }

    @Test
    void removingAndAddingARunningKeyAgainstItsEnd() {
        Rig.exploreObjects((rig, group) -> {
            Ledger ledger = withARunningTask(KeyedQueue.in(group));
            ledger.add("key");
            settle();
            assertThat(ledger.started).as("starts while the key is running").containsExactly(1);
            ledger.letTasksEnd();
            ledger.remove("key");
            ledger.add("key");
            settle();
            assertThat(ledger.assertOneFateEach()).as("tasks lost").isZero();
            assertThat(ledger.processed).as("tasks processed").isSorted().endsWith(3);
        });
    }

    @ParameterizedTest
    @EnumSource
    void addsAgainstAClose(Close close) {
        Rig.exploreObjects((rig, group) -> {
            Ledger ledger = new Ledger(KeyedQueue.in(group).timeout(TIMEOUT));
            AtomicInteger processedThen = new AtomicInteger();
            race(
                    () -> {
                        ledger.add(number -> ledger.queue.addHeld("held for a time", number, HOLD));
                        ledger.add("ready");
                    },
                    () -> {
                        dawdle();
                        close.apply(ledger, group);
                        ledger.queue.drain();
                        processedThen.set(ledger.processed.size());
                    });
            // No time passes, so a timer that was left behind would hold the pool open.
            rig.assertEndsInOrder();
            assertThat(ledger.assertOneFateEach()).as("tasks lost").isZero();
            assertThat(ledger.processed)
                    .as("tasks, which were all over by the close")
                    .hasSize(processedThen.get());
        });
    }

    @Test
    void markReadyAgainstTheTimeOutAndTheStart() {
        Rig.exploreObjects((rig, group) -> {
            Ledger ledger = new Ledger(KeyedQueue.in(group).timeout(TIMEOUT));
            Ticket<Integer> ticket = ledger.add(number -> ledger.queue.addHeld("key", number));
            settle();
            AtomicBoolean marked = new AtomicBoolean();
            race(() -> marked.set(ledger.queue.markReady("key")), () -> {
                dawdle();
                rig.clock.advance(TIMEOUT);
            });
            settle();
            assertThat(ledger.assertOneFateEach()).as("tasks lost").isZero();
            assertThat(marked.get() || Verdict.of(ticket) == Verdict.TIMED_OUT)
                    .as("marked ready or timed out")
                    .isTrue();
        });
    }

    @Test
    void removeAndCancelAgainstTheTimeOutAndTheStart() {
        Rig.exploreObjects((rig, group) -> {
            Ledger ledger = new Ledger(KeyedQueue.in(group).timeout(TIMEOUT));
            group.pause();
            ledger.add("cancelled");
            ledger.add("removed");
            settle();
            group.resume();
            race(
                    () -> {
                        dawdle();
                        rig.clock.advance(TIMEOUT);
                    },
                    () -> {
                        dawdle();
                        ledger.cancel(1);
                        ledger.remove("removed");
                    });
            settle();
            assertThat(ledger.assertOneFateEach()).as("tasks lost").isZero();
        });
    }

    @Test
    void discardAgainstTheClaimAndAdd() {
        Rig.exploreObjects((rig, group) -> {
            Ledger ledger = withARunningTask(KeyedQueue.in(group).limit(1));
            ledger.add("second");
            ledger.add("third");
            ledger.letTasksEnd();
            AtomicLong discarded = new AtomicLong();
            race(() -> discarded.set(ledger.queue.discardPending()), () -> ledger.add("fourth"));
            settle();
            assertThat(ledger.assertOneFateEach()).as("tasks discarded").isEqualTo(discarded.get());
        });
    }

    @Test
    void drainAgainstAdd() {
        Rig.exploreObjects((rig, group) -> {
            Ledger ledger = withARunningTask(KeyedQueue.in(group));
            AtomicBoolean added = new AtomicBoolean();
            race(ledger::letTasksEnd, () -> added.set(ledger.add("key").isAccepted()), () -> {
                dawdle();
                List<Integer> before = added.get() ? List.of(1, 2) : List.of(1);
                ledger.queue.drain();
                assertThat(ledger.processed).as("tasks over by the drain").containsAll(before);
            });
            ledger.queue.drain();
            assertThat(ledger.processed).as("tasks over by the drain").containsExactly(1, 2);
        });
    }

    private static void addAsATaskEnds(KeyedQueueBuilder builder, String key) throws InterruptedException {
        Ledger ledger = withARunningTask(builder);
        ledger.letTasksEnd();
        ledger.add(key);
        settle();
        assertThat(ledger.processed).as("tasks processed with no time passing").containsExactly(1, 2);
        ledger.assertOneFateEach();
    }

    private static Ledger withARunningTask(KeyedQueueBuilder builder) throws InterruptedException {
        Ledger ledger = new Ledger(builder);
        ledger.keepTasksRunning();
        ledger.add("key");
        settle();
        return ledger;
    }
}
