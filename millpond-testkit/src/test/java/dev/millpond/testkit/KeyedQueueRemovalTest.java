package dev.millpond.testkit;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.Group;
import dev.millpond.keyed.KeyedQueue;
import dev.millpond.keyed.KeyedQueue.Counts;
import dev.millpond.keyed.Ticket;
import dev.millpond.support.Caller;
import dev.millpond.support.Gate;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Taking one task out of a keyed queue, by its key or by its ticket. */
class KeyedQueueRemovalTest extends KeyedQueueFixture {
    private final Group group = group();
    private final KeyedQueue<String, String, String> queue =
            mail(group).limit(2).timeout(LIMIT).buildSharing(recorder);

    @ParameterizedTest
    @ValueSource(strings = {"held", "timed", "ready", "behind its key"})
    void aTaskThatIsRemovedIsReturnedAndNeitherEntryPointSeesIt(String state) {
        Gate gate = stall("slow");
        Ticket<String> ticket = waiting(state);
        CompletableFuture<String> stage = ticket.stage().toCompletableFuture();
        assertThat(queue.peek("a")).contains("1");

        assertThat(queue.remove("a")).contains("1");

        assertThat(queue.remove("a")).isEmpty();
        assertThat(stage).isCompletedExceptionally();
        assertGone(ticket, gate);
    }

    @ParameterizedTest
    @ValueSource(strings = {"held", "timed", "ready", "behind its key"})
    void cancellingATicketFreesItsKeyAndItsPlaceAtOnce(String state) {
        Gate gate = stall("slow");
        Ticket<String> ticket = waiting(state);
        Caller<String> waiter = Caller.blockedIn(ticket::get);

        assertThat(ticket.cancel(true)).isTrue();

        assertThat(waiter.failure()).isInstanceOf(CancellationException.class);
        assertGone(ticket, gate);
    }

    @Test
    void cancellingAJoinedTicketCancelsTheTaskThatItShares() {
        Ticket<String> first = queue.addHeld("a", "1");
        Ticket<String> joined = queue.add("a", "2");
        assertThat(joined.cancel(false)).isTrue();
        assertThat(joined).isCancelled().isDone();
        assertGone(first, gate());
    }

    @Test
    void anOldTicketCannotCancelTheNextTaskWithItsKey() {
        Ticket<String> old = run(queue, "a", "1");
        queue.addHeld("a", "2");
        assertThat(old.cancel(true)).isFalse();
        assertThat(queue.remove("a")).contains("2");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRunningTaskThatIsCancelledKeepsItsKeysTurnUntilItReturns(boolean interrupts) {
        Gate gate = stall("slow");
        Ticket<String> ticket = run(queue, "a", "slow");
        Ticket<String> next = queue.add("a", "next");

        assertThat(ticket.cancel(interrupts)).isTrue();
        gate.awaitInterrupts(interrupts ? 1 : 0);
        clock.runDue();

        assertThat(ticket).isCancelled();
        assertCounts(queue, 0, 1, 1);
        release(gate);
        assertResult(next, "next!");
        assertThat(gate.interrupts()).isEqualTo(interrupts ? 1 : 0);
        assertThat(failures.reported()).isEmpty();
    }

    @InEveryVenue
    void anInterruptThatATaskIgnoresDoesNotReachTheNext(Venue venue) {
        var serial = mail(open(venue)).limit(1).build(recorder);
        Ticket<String> first = serial.addHeld("a", "first");
        on("first", () -> {
            serial.add("b", "next");
            first.cancel(true);
            events.add("first interrupted: " + Thread.currentThread().isInterrupted());
        });
        on(
                "next",
                () -> events.add("next interrupted: " + Thread.currentThread().isInterrupted()));
        serial.markReady("a");
        clock.runDue();
        assertThat(events).contains("first interrupted: true", "next interrupted: false");
    }

    @Test
    void aStageOfARemovedTaskCanUseTheQueue() {
        queue.addHeld("a", "1").stage().whenComplete((result, failure) -> queue.add("a", "2"));
        queue.remove("a");
        clock.runDue();
        assertThat(events).containsExactly("a=2 at PT0S");
    }

    private Ticket<String> waiting(String state) {
        return switch (state) {
            case "held" -> queue.addHeld("a", "1");
            case "timed" -> queue.addHeld("a", "1", ofSeconds(1));
            case "ready" -> {
                group.pause();
                yield queue.add("a", "1");
            }
            default -> {
                run(queue, "a", "slow");
                yield run(queue, "a", "1");
            }
        };
    }

    private void assertGone(Ticket<String> ticket, Gate gate) {
        assertThat(ticket).isCancelled();
        assertThat(queue.counts()).extracting(Counts::held, Counts::ready).containsOnly(0);
        assertThat(queue.peek("a")).isEmpty();
        group.resume();
        release(gate);
        clock.advance(ofHours(1));
        assertThat(events).noneMatch(event -> event.startsWith("a=1"));
        assertThat(gate.interrupts()).isZero();
        assertResult(run(queue, "a", "2"), "2!");
    }
}
