package dev.millpond.testkit;

import static dev.millpond.Priority.HIGH;
import static dev.millpond.keyed.Ticket.Admission.ACCEPTED;
import static dev.millpond.keyed.Ticket.Admission.CLOSED;
import static dev.millpond.keyed.Ticket.Admission.DUPLICATE;
import static dev.millpond.keyed.Ticket.Admission.FULL;
import static java.time.Duration.ZERO;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.HOURS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millpond.Pool;
import dev.millpond.keyed.KeyedQueue;
import dev.millpond.keyed.KeyedQueueBuilder;
import dev.millpond.keyed.Ticket;
import dev.millpond.keyed.Ticket.Admission;
import dev.millpond.support.Gate;
import dev.millpond.support.Threads;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Which adds a keyed queue accepts, and what a refusal says. */
class KeyedQueueAdmissionTest extends KeyedQueueFixture {

    @InEveryVenue
    void anAcceptedTaskIsProcessedAndItsTicketAndStageHaveTheResult(Venue venue) {
        var queue = mail(open(venue)).build(recorder);
        Ticket<String> ticket = queue.addHeld("a", "1");
        CompletableFuture<String> stage = ticket.stage().toCompletableFuture();
        assertThat(ticket.admission()).isEqualTo(ACCEPTED);
        assertThat(ticket.isAccepted()).isTrue();
        assertThat(stage).isNotDone();

        queue.markReady("a");
        clock.runDue();

        assertThat(events).containsExactly("a=1 at PT0S");
        assertResult(ticket, "1!");
        assertThat(stage).isCompletedWithValue("1!");
    }

    @Test
    void invalidSettingsThrowAndNameTheSetting() {
        KeyedQueueBuilder builder = KeyedQueue.in(group());
        assertThatIllegalArgumentException().isThrownBy(() -> builder.name(" ")).withMessageContaining("name");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> builder.capacity(0))
                .withMessageContaining("capacity");
        assertThatIllegalArgumentException().isThrownBy(() -> builder.limit(0)).withMessageContaining("limit");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> builder.timeout(ZERO))
                .withMessageContaining("timeout");
        assertThatIllegalArgumentException().isThrownBy(() -> builder.timeout(ofSeconds(-1)));
        assertThatNullPointerException().isThrownBy(() -> builder.timeout(null)).withMessageContaining("timeout");
        assertThatNullPointerException().isThrownBy(() -> builder.build(null)).withMessageContaining("handler");
        assertThatNullPointerException()
                .isThrownBy(() -> builder.buildMerging(null, recorder))
                .withMessageContaining("merge");
        assertThatNullPointerException().isThrownBy(() -> KeyedQueue.in(null)).withMessageContaining("group");
    }

    @Test
    void aNullArgumentThrowsAndChangesNothing() {
        var queue = mail(pausedGroup()).build(recorder);
        assertThatNullPointerException().isThrownBy(() -> queue.add(null, "1")).withMessageContaining("key");
        assertThatNullPointerException().isThrownBy(() -> queue.add("a", null)).withMessageContaining("value");
        assertThatNullPointerException()
                .isThrownBy(() -> queue.add("a", "1", null))
                .withMessageContaining("priority");
        assertThatNullPointerException()
                .isThrownBy(() -> queue.addHeld("a", "1", (Duration) null))
                .withMessageContaining("hold");
        assertThatNullPointerException().isThrownBy(() -> queue.markReady(null));
        assertThatNullPointerException().isThrownBy(() -> queue.peek(null));
        assertThatNullPointerException().isThrownBy(() -> queue.remove(null));
        assertCounts(queue, 0, 0, 0);
    }

    @Test
    void byDefaultThereIsNoCapacityAndNoTimeOut() {
        var queue = KeyedQueue.in(group()).build(recorder);
        IntStream.range(0, 5_000).forEach(key -> queue.addHeld("k" + key, "1"));
        clock.advance(ofDays(3_650));
        assertCounts(queue, 5_000, 0, 0);
        queue.closeNow();
    }

    @Test
    void aQueueKeepsTheSettingsThatItWasBuiltWith() {
        KeyedQueueBuilder builder = mail(pausedGroup()).capacity(1);
        var first = builder.build(recorder);
        var second = builder.name("post").capacity(2).build(recorder);
        first.add("a", "1");
        second.add("a", "1");

        assertThat(first.add("b", "1").admission()).isEqualTo(FULL);
        assertThat(second.add("b", "1").admission()).isEqualTo(ACCEPTED);
        assertThat(List.of(first.name(), second.name())).containsExactly("mail", "post");
    }

    @Test
    void anEqualKeyIsADuplicateThatChangesNeitherValueNorHoldNorTimeOut() {
        var queue = mail(group()).timeout(LIMIT).build(recorder);
        Ticket<String> first = queue.addHeld("a", "1");
        clock.advance(ofSeconds(4));

        assertRefused(queue.add(String.valueOf('a'), "2", HIGH), DUPLICATE, "key");

        assertTimesOutAfter(ofSeconds(6), first);
        clock.advance(LIMIT);
        assertThat(events).containsExactly("a=1 timed out at PT10S");
    }

    @Test
    void theCapacityCountsHeldAndReadyTasksAndNotRunningOnes() {
        var queue = mail(group()).capacity(3).limit(1).build(recorder);
        stall("slow");
        run(queue, "running", "slow");
        queue.add("ready", "1");
        queue.addHeld("held", "1");
        assertThat(queue.addHeld("timed", "1", LIMIT).admission()).isEqualTo(ACCEPTED);

        assertRefused(queue.add("more", "1"), FULL, "capacity of 3");
        assertRefused(queue.addHeld("running", "1"), FULL, "capacity of 3");
        assertThat(queue.peek("more")).isEmpty();
        assertCounts(queue, 2, 1, 1);

        queue.remove("held");
        assertThat(queue.add("more", "1").admission()).isEqualTo(ACCEPTED);
    }

    @Test
    void aTakenKeyIsADuplicateEvenInAFullQueue() {
        var queue = mail(pausedGroup()).capacity(1).build(recorder);
        queue.add("a", "1");
        assertRefused(queue.add("a", "2"), DUPLICATE, "key");
    }

    @Test
    void aClosedQueueSaysSoEvenIfTheKeyIsTakenOrItIsFull() {
        var queue = mail(pausedGroup()).capacity(1).buildSharing(recorder);
        queue.add("a", "1");
        queue.close();

        assertRefused(queue.add("a", "2"), CLOSED, "closed");
        assertRefused(queue.addHeld("b", "2"), CLOSED, "closed");
        assertCounts(queue, 0, 1, 0);
    }

    @Test
    void queuesOnOnePoolHaveTheirOwnKeysAndLimitsAndNoThreads() {
        Pool pool = onClock(2);
        Gate gate = stall("slow");
        var stuck = mail(pool).limit(1).capacity(1).build(recorder);
        run(stuck, "a", "slow");
        stuck.add("b", "stuck");

        for (int i = 0; i < 20; i++) {
            mail(pool).limit(1).capacity(1).timeout(LIMIT).build(recorder).add("b", "free");
        }
        clock.runDue();

        assertThat(events).filteredOn("b=free at PT0S"::equals).hasSize(20);
        assertCounts(stuck, 0, 1, 1);
        assertThat(Threads.of("pond")).map(Thread::getName).isSubsetOf("pond-1", "pond-2", "pond-supervisor");
        release(gate);
        assertThat(events).endsWith("b=stuck at PT0S");
    }

    private static void assertRefused(Ticket<String> ticket, Admission admission, String reason) {
        assertThat(ticket.admission()).isEqualTo(admission);
        assertThat(ticket.isAccepted()).isFalse();
        assertThat(ticket.cancel(true)).isFalse();
        assertThat(ticket).isNotCancelled();
        assertThat(failureOf(ticket))
                .isInstanceOf(RejectedExecutionException.class)
                .hasMessageContainingAll("venue", "mail", reason);
        assertThatThrownBy(() -> ticket.get(1, HOURS)).hasCauseInstanceOf(RejectedExecutionException.class);
        assertThat(failureOf(ticket.stage().toCompletableFuture())).isInstanceOf(RejectedExecutionException.class);
    }
}
