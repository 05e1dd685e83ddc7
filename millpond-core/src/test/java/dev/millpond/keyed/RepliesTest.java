package dev.millpond.keyed;

import static dev.millpond.support.Eventually.awaitTermination;
import static dev.millpond.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millpond.CloseReport;
import dev.millpond.Group;
import dev.millpond.Job;
import dev.millpond.Pool;
import dev.millpond.Snapshot;
import dev.millpond.keyed.Ticket.Admission;
import dev.millpond.support.Caller;
import dev.millpond.support.Fixture;
import dev.millpond.support.Gate;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Every way for an expectation to end but its time-out, which the testkit's tests have. */
class RepliesTest extends Fixture {
    private static final Duration HOUR = Duration.ofHours(1);

    private final Pool pool = pool(0, 2);
    private final Group group = pool.group("client").build();
    private final Replies<Integer, String> replies = Replies.in(group);
    private final IOException reset = new IOException("reset");

    @Test
    void aReplyEndsItsOwnTicketAndWakesItsWaiter() throws Exception {
        Ticket<String> first = replies.expect(1, HOUR);
        Ticket<String> second = replies.expect(2, HOUR);
        Caller<String> waiter = Caller.blockedIn(second::get);

        assertThat(replies.complete(2, "two")).isTrue();

        assertThat(waiter.result()).isEqualTo("two");
        assertThat(second.admission()).isEqualTo(Admission.ACCEPTED);
        assertThat(second.stage()).isCompletedWithValue("two");
        assertThat(first).isNotDone();
        assertThat(replies.size()).isEqualTo(1);
    }

    @Test
    void aReplyMayBeNullOrAnException() throws Exception {
        Replies<Integer, Object> any = Replies.in(group);
        Ticket<Object> nothing = any.expect(1, HOUR);
        Ticket<Object> exception = any.expect(2, HOUR);

        any.complete(1, null);
        any.complete(2, reset);

        assertThat(nothing.get()).isNull();
        assertThat(exception.get()).isSameAs(reset);
    }

    @Test
    void repeatedAndUnknownRepliesAreUnmatchedAndChangeNothing() throws Exception {
        Ticket<String> ticket = replies.expect(1, HOUR);
        replies.complete(1, "first");

        assertThat(replies.complete(1, "repeated")).isFalse();
        assertThat(replies.fail(1, reset)).isFalse();
        assertThat(replies.complete(2, "early")).isFalse();
        assertThat(ticket.cancel(true)).isFalse();

        assertThat(ticket.get()).isEqualTo("first");
        assertThat(replies.expect(2, HOUR)).isNotDone();
    }

    @Test
    void aKeyThatIsExpectedAlreadyIsRefusedAndTheFirstTicketStands() throws Exception {
        Ticket<String> first = replies.expect(1, HOUR);

        Ticket<String> second = replies.expect(1, HOUR);

        assertRefused(second, Admission.DUPLICATE, "has that key");
        assertThat(second.cancel(true)).isFalse();
        assertThat(replies.complete(1, "reply")).isTrue();
        assertThat(first.get()).isEqualTo("reply");
    }

    @Test
    void failEndsOneTicketWithItsCause() {
        Ticket<String> failed = replies.expect(1, HOUR);
        Ticket<String> other = replies.expect(2, HOUR);

        assertThat(replies.fail(1, reset)).isTrue();

        assertFailed(failed);
        assertThat(other).isNotDone();
    }

    @Test
    void cancellingATicketOrItsStageFreesItsKeyAtOnce() {
        Ticket<String> ticket = replies.expect(1, HOUR);
        Ticket<String> staged = replies.expect(2, HOUR);
        Caller<String> waiter = Caller.blockedIn(ticket::get);

        assertThat(ticket.cancel(true)).isTrue();
        staged.stage().toCompletableFuture().cancel(false);

        assertThat(replies.size()).isZero();
        assertThat(waiter.failure()).isInstanceOf(CancellationException.class);
        assertThat(staged).isCancelled();
        assertThat(replies.complete(1, "late")).isFalse();
    }

    @Test
    void cancellingAnOldTicketLeavesTheNewOneOfItsKey() {
        Ticket<String> old = replies.expect(1, HOUR);
        old.cancel(false);
        replies.expect(1, HOUR);

        old.cancel(false);

        assertThat(replies.complete(1, "reply")).isTrue();
    }

    @Test
    void aStageRunsOnTheCompletingThreadAndFindsItsKeyFree() {
        var seen = replies.expect(1, HOUR)
                .stage()
                .thenApply(reply -> List.<Object>of(
                        Thread.currentThread(), replies.expect(1, HOUR).admission()));

        replies.complete(1, "reply");

        assertThat(seen).isCompletedWithValue(List.of(Thread.currentThread(), Admission.ACCEPTED));
    }

    @Test
    void aStageThatBlocksHoldsUpNoOtherCall() {
        Gate gate = gate();
        replies.expect(1, HOUR).stage().thenRun(gate::hold);
        Caller.start(() -> replies.complete(1, "reply"));
        gate.awaitArrivals(1);

        replies.expect(2, HOUR);

        assertThat(replies.complete(2, "reply")).isTrue();
    }

    @Test
    void failAllCountsWhatItEndedAndSparesWhatItsStagesExpect() {
        List<Ticket<String>> tickets = expect(100);
        replies.expect(-1, HOUR).cancel(false);
        tickets.get(0).stage().whenComplete((reply, failure) -> replies.expect(0, HOUR));

        assertThat(replies.failAll(reset)).isEqualTo(100);

        tickets.forEach(this::assertFailed);
        assertThat(replies.isClosed()).isFalse();
        assertThat(replies.complete(0, "the retry's")).isTrue();
        assertThat(replies.failAll(reset)).isZero();
    }

    @Test
    void failAllWakesEveryWaiterThoughAStageBlocks() {
        Gate gate = gate();
        List<Ticket<String>> tickets = expect(3);
        tickets.forEach(ticket -> ticket.stage().whenComplete((reply, failure) -> gate.hold()));
        List<Caller<String>> waiters =
                tickets.stream().map(ticket -> Caller.blockedIn(ticket::get)).toList();

        Caller.start(() -> replies.failAll(reset));

        waiters.forEach(waiter -> assertThat(waiter.failure()).cause().isSameAs(reset));
    }

    @Test
    void aCloseWithACauseFailsEverythingAndRefusesEvenTheStagesRetries() {
        List<Ticket<String>> tickets = expect(3);
        var retry = tickets.get(0).stage().handle((reply, failure) -> replies.expect(0, HOUR));

        assertThat(replies.close(reset)).isEqualTo(3);

        tickets.forEach(this::assertFailed);
        assertRefused(retry.toCompletableFuture().getNow(null), Admission.CLOSED, "closed");
        assertThat(replies.isClosed()).isTrue();
        assertThat(replies.close(reset)).isZero();
    }

    @Test
    void aPlainCloseCancelsWhatRemainsAndLeavesItsGroupOpen() {
        assertEndsEverything(replies::close);

        replies.close();
        assertThat(group.isShutdown()).isFalse();
    }

    @Test
    void aShutdownOfTheGroupClosesTheTableAndRefusesNewOnes() throws Exception {
        assertEndsEverything(group::shutdown);

        awaitTermination(group);
        assertThatThrownBy(() -> Replies.in(group)).isInstanceOf(RejectedExecutionException.class);
    }

    @Test
    void aPoolsShutdownNowClosesTheTableAndReturnsNoExpectation() {
        assertEndsEverything(() -> assertThat(pool.shutdownNow()).isEmpty());
    }

    @Test
    void aBoundedCloseWaitsForNoReplyAndListsNothing() {
        assertEndsEverything(
                () -> assertThat(group.close(HOUR)).isEqualTo(new CloseReport(List.of(), List.of(), List.of())));
    }

    @Test
    void aShutdownFreesATaskThatWaitsForAReply() throws Exception {
        Job<String> caller = group.submit(() -> replies.expect(1, HOUR).get());
        eventually(() -> assertThat(replies.size()).isEqualTo(1));

        finish(pool);

        assertThatThrownBy(caller::get).hasCauseInstanceOf(CancellationException.class);
    }

    @Test
    void drainsAndDiscardsIgnoreExpectationsAndNoneStartsAWorker() throws Exception {
        Ticket<String> ticket = replies.expect(1, HOUR);

        group.drain();
        pool.drain();
        assertThat(pool.discardPending()).isEmpty();

        assertThat(ticket).isNotDone();
        assertThat(replies.complete(1, "reply")).isTrue();
        assertThat(pool.snapshot().peakWorkers()).isZero();
    }

    @Test
    void expectationsAreInNoSnapshotHoweverTheyEnd() throws Exception {
        List<Ticket<String>> tickets = expect(4);
        replies.complete(0, "reply");
        replies.fail(1, reset);
        tickets.get(2).cancel(false);
        assertThatThrownBy(replies.expect(9, Duration.ZERO)::get).hasCauseInstanceOf(TimeoutException.class);

        finish(pool);

        assertThat(List.of(group.snapshot(), pool.snapshot()))
                .flatMap(
                        Snapshot::accepted,
                        Snapshot::completed,
                        Snapshot::failed,
                        Snapshot::cancelled,
                        Snapshot::expired)
                .containsOnly(0L);
    }

    private void assertEndsEverything(Runnable ending) {
        Ticket<String> ticket = replies.expect(1, HOUR);
        var stage = ticket.stage();

        ending.run();

        assertThat(ticket).isCancelled();
        assertThat(stage).isCancelled();
        assertThat(replies.isClosed()).isTrue();
        assertThat(replies.size()).isZero();
        assertThat(replies.complete(1, "late")).isFalse();
        assertRefused(replies.expect(2, HOUR), Admission.CLOSED, "closed");
    }

    private List<Ticket<String>> expect(int count) {
        return IntStream.range(0, count)
                .mapToObj(key -> replies.expect(key, HOUR))
                .toList();
    }

    private void assertFailed(Ticket<String> ticket) {
        assertThat(ticket).isDone();
        assertThatThrownBy(ticket::get).cause().isSameAs(reset);
    }

    private static void assertRefused(Ticket<String> ticket, Admission admission, String reason) {
        assertThat(ticket.admission()).isEqualTo(admission);
        assertThat(ticket.isAccepted()).isFalse();
        assertThat(ticket.stage()).isCompletedExceptionally();
        assertThatThrownBy(ticket::get)
                .cause()
                .isInstanceOf(RejectedExecutionException.class)
                .hasMessageContainingAll("client", reason);
    }
}
