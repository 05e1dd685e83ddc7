package dev.millpond.testkit;

import static dev.millpond.support.Eventually.eventually;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.millpond.Group;
import dev.millpond.keyed.Ticket;
import dev.millpond.support.Step;
import java.util.List;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;

/** A callback's wait for a keyed queue throws if it could never end, and only then. */
class KeyedQueueWaitTest extends KeyedQueueFixture {

    @Test
    void aTaskCannotWaitForTheNextWithItsKey() {
        var queue = mail(group()).build(recorder);
        on("waiter", () -> queue.add("a", "awaited").get());
        assertWaitRefused(run(queue, "a", "waiter"));
    }

    @Test
    void underALimitOfOneATaskCannotWaitForAnotherKey() {
        var queue = mail(group()).limit(1).build(recorder);
        on("waiter", () -> queue.add("b", "awaited").get());
        assertWaitRefused(run(queue, "a", "waiter"));
    }

    @Test
    void aJoinedTicketIsNoWayRoundThat() {
        var queue = mail(group()).buildSharing(recorder);
        on("waiter", () -> {
            queue.add("a", "awaited");
            queue.add("a", "joined").get();
        });
        assertWaitRefused(run(queue, "a", "waiter"));
    }

    @InEverySerialVenue
    void aPlainTaskCannotWaitForAKeyedOneThatNeedsItsPlace(Venue venue) {
        Group group = open(venue);
        var queue = mail(group).build(recorder);
        Future<String> waiter = group.submit(() -> queue.add("a", "awaited").get());
        clock.runDue();
        assertWaitRefused(waiter);
    }

    @Test
    void theTasksThatFillTheLimitCannotAllWaitForOthers() {
        var queue = mail(group()).limit(2).build(recorder);
        var bothRun = new CyclicBarrier(2);
        for (String key : List.of("a", "b")) {
            on(key, () -> {
                bothRun.await();
                queue.add(key + "'s child", "awaited").get();
            });
        }
        List<Ticket<String>> waiters = List.of(queue.add("a", "a"), queue.add("b", "b"));
        clock.runDue();

        assertThat(waiters)
                .map(waiter -> catchThrowable(waiter::get))
                .anySatisfy(thrown -> assertThat(thrown).hasCauseInstanceOf(IllegalStateException.class));
    }

    @Test
    void aTaskCanWaitForAnotherKeyWhileThereIsRoom() throws Exception {
        var queue = mail(group()).limit(2).build(recorder);
        on("waiter", () -> events.add(queue.add("b", "awaited").get()));
        assertThat(run(queue, "a", "waiter").get()).isEqualTo("waiter!");
        assertThat(events).endsWith("awaited!");
    }

    @Test
    void theEntryPointForTimeOutsCanWaitForItsKeyUnderALimitOfOne() {
        var queue = mail(group()).limit(1).timeout(LIMIT).build(recorder);
        on("waiter", () -> events.add(queue.add("a", "awaited").get()));
        queue.addHeld("a", "waiter");
        clock.advance(LIMIT);
        eventually(() -> assertThat(events).endsWith("awaited!"));
    }

    @Test
    void aWaitWithATimeOutIsLeftToTimeOut() {
        var queue = mail(group()).build(recorder);
        on("waiter", () -> queue.add("a", "awaited").get(0, SECONDS));
        assertThat(failureOf(run(queue, "a", "waiter"))).isInstanceOf(TimeoutException.class);
    }

    @Test
    void aHandlerCannotDrainItsQueueOrWaitForItsClose() {
        Group group = group();
        var queue = mail(group).build(recorder);
        for (Step wait : List.<Step>of(queue::drain, queue::discardAndClose, group::drain, group::close)) {
            on("waiter", wait);
            assertThat(failureOf(run(queue, "a", "waiter"))).isInstanceOf(IllegalStateException.class);
        }
        assertThat(queue.isClosed()).isFalse();
    }

    private void assertWaitRefused(Future<String> waiter) {
        assertThatThrownBy(waiter::get)
                .cause()
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContaining("stage()");
        clock.runDue();
        assertThat(events).as("the awaited task runs in its turn").anyMatch(event -> event.contains("=awaited"));
    }
}
