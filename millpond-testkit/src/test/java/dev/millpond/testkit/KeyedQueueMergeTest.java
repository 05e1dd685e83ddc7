package dev.millpond.testkit;

import static dev.millpond.Priority.HIGH;
import static dev.millpond.Priority.LOW;
import static dev.millpond.keyed.Ticket.Admission.JOINED;
import static dev.millpond.support.Tasks.NOTHING;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millpond.Group;
import dev.millpond.keyed.KeyedQueue;
import dev.millpond.keyed.Ticket;
import dev.millpond.support.Gate;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Keyed queues in which an add joins the task that waits under its key. */
class KeyedQueueMergeTest extends KeyedQueueFixture {
    private static final Duration WINDOW = ofMillis(100);

    private Runnable duringMerge = NOTHING;

    @Test
    void aSharingAddGetsTheWaitingTasksResultEvenInAFullQueue() {
        Group group = pausedGroup();
        var queue = mail(group).capacity(1).buildSharing(recorder);
        Ticket<String> first = queue.add("a", "1");
        Ticket<String> second = queue.add("a", "2");
        CompletableFuture<String> stage = second.stage().toCompletableFuture();
        assertThat(second.admission()).isEqualTo(JOINED);
        assertThat(second.isAccepted()).isTrue();
        assertThat(second).isNotDone();

        resume(group);
        assertThat(events).containsExactly("a=1 at PT0S");
        assertResult(first, "1!");
        assertResult(second, "1!");
        assertThat(stage).isCompletedWithValue("1!");
    }

    @Test
    void aMergeKeepsThePriorityThePlaceInLineAndAHoldWithoutATime() {
        Group group = pausedGroup();
        var queue = mail(group).limit(1).buildMerging(String::concat, recorder);
        queue.add("a", "1");
        queue.add("b", "1");
        queue.addHeld("c", "1");
        queue.add("b", "2", HIGH);
        queue.addHeld("a", "2", LOW);
        Ticket<String> last = queue.add("a", "3");
        queue.add("c", "2");

        resume(group);
        assertThat(events).containsExactly("a=123 at PT0S", "b=12 at PT0S");
        assertResult(last, "123!");
        assertThat(queue.remove("c")).contains("12");
    }

    @Test
    void aMergeCanShortenATimedHoldAndCannotExtendIt() {
        var queue = mail(group()).buildMerging(String::concat, recorder);
        List.of("ready", "shorter").forEach(key -> queue.addHeld(key, "1", LIMIT));
        queue.addHeld("longer", "1", ofSeconds(4));
        queue.addHeld("untimed", "1", ofSeconds(5));
        clock.advance(ofSeconds(1));

        queue.add("ready", "2");
        queue.addHeld("shorter", "2", ofSeconds(2));
        queue.addHeld("longer", "2", LIMIT);
        queue.addHeld("untimed", "2");

        clock.advance(ofHours(1));
        assertThat(events)
                .containsExactly("ready=12 at PT1S", "shorter=12 at PT3S", "longer=12 at PT4S", "untimed=12 at PT5S");
    }

    @Test
    void aMergeDoesNotExtendTheTimeOutAndAllTheTicketsShareIt() {
        var queue = mail(group()).timeout(LIMIT).buildMerging(String::concat, recorder);
        Ticket<String> first = queue.addHeld("a", "1");
        clock.advance(ofSeconds(9));

        assertTimesOutAfter(ofSeconds(1), queue.addHeld("a", "2"));
        assertTimedOut(first);
        assertThat(events).containsExactly("a=12 timed out at PT10S");
    }

    @Test
    void aMergeThatThrowsOrReturnsNullLeavesTheTaskAsItWas() {
        var failure = new ArithmeticException("overflow");
        var queue = mail(group())
                .buildMerging(
                        (waiting, added) -> switch (added) {
                            case "throw" -> throw failure;
                            case "null" -> null;
                            default -> waiting + added;
                        },
                        recorder);
        Ticket<String> ticket = queue.addHeld("a", "1", WINDOW);

        assertThatThrownBy(() -> queue.add("a", "throw")).isSameAs(failure);
        assertThatNullPointerException()
                .isThrownBy(() -> queue.add("a", "null"))
                .withMessageContaining("merge");

        assertCounts(queue, 1, 0, 0);
        queue.add("a", "2");
        clock.advance(WINDOW);
        assertResult(ticket, "12!");
    }

    @Test
    void aMergeThatUsesItsQueueIsRefusedAndChangesNothing() {
        var queue = queueWithAMergeHook(group());
        Ticket<String> ticket = queue.addHeld("a", "1", WINDOW);
        for (Runnable use : List.<Runnable>of(() -> queue.add("b", "1"), () -> queue.remove("a"), queue::closeNow)) {
            duringMerge = use;
            assertThatIllegalStateException()
                    .isThrownBy(() -> queue.add("a", "2"))
                    .withMessageContaining("merge");
        }
        clock.advance(WINDOW);
        assertResult(ticket, "1!");
        assertThat(events).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"cancel", "close", "discardPending", "shutdown"})
    void aMergeThatEndsTasksOfItsQueueStrandsNone(String use) {
        Group group = group();
        var queue = queueWithAMergeHook(group);
        Ticket<String> merged = queue.addHeld("a", "1", WINDOW);
        Ticket<String> other = queue.addHeld("b", "1", WINDOW);
        CompletableFuture<String> stage = other.stage().toCompletableFuture();
        duringMerge = switch (use) {
            case "cancel" -> () -> other.cancel(false);
            case "close" -> queue::close;
            case "discardPending" -> queue::discardPending;
            default -> group::shutdown;
        };

        queue.addHeld("a", "2", WINDOW);

        clock.advance(WINDOW);
        assertResult(merged, "2!");
        assertThat(stage).isDone();
        assertCounts(queue, 0, 0, 0);
        group.shutdown();
        clock.runDue();
        assertThat(group.isTerminated()).isTrue();
    }

    @Test
    void aBurstRunsOnceAndAnUpdateDuringThatRunOnceMore() {
        var queue = mail(group()).buildMerging((waiting, added) -> added, recorder);
        Gate gate = stall("1000");
        for (int update = 1; update <= 1_000; update++) {
            queue.addHeld("a", String.valueOf(update), WINDOW);
            if (update % 100 == 0) {
                clock.advance(ofMillis(5));
            }
        }
        clock.advance(ofMillis(70));
        queue.addHeld("a", "newest", WINDOW);
        clock.advance(ofMillis(30));
        release(gate);

        clock.advance(ofHours(1));
        assertThat(events).containsExactly("a=1000 at PT0.1S", "a=newest at PT0.22S");
    }

    @Test
    void aKeyThatIsUpdatedWithoutEndStillRunsOnceInEachWindow() {
        var queue = mail(group()).buildMerging((waiting, added) -> added, recorder);
        for (int update = 1; update <= 40; update++) {
            queue.addHeld("a", String.valueOf(update), WINDOW);
            clock.advance(ofMillis(10));
        }
        assertThat(events).containsExactly("a=10 at PT0.1S", "a=20 at PT0.2S", "a=30 at PT0.3S", "a=40 at PT0.4S");
    }

    private KeyedQueue<String, String, String> queueWithAMergeHook(Group group) {
        return mail(group)
                .buildMerging(
                        (waiting, added) -> {
                            duringMerge.run();
                            return added;
                        },
                        recorder);
    }
}
