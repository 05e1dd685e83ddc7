package dev.millpond.testkit;

import static dev.millpond.Priority.HIGH;
import static dev.millpond.keyed.Ticket.Admission.CLOSED;
import static dev.millpond.support.Eventually.eventually;
import static java.time.Duration.ZERO;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millpond.CloseReport;
import dev.millpond.Group;
import dev.millpond.TaskInfo;
import dev.millpond.keyed.KeyedQueue;
import dev.millpond.keyed.KeyedTask;
import dev.millpond.keyed.Ticket;
import dev.millpond.support.Caller;
import dev.millpond.support.Gate;
import dev.millpond.support.LogCapture;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Draining, clearing and closing a keyed queue, by itself and with its group. */
class KeyedQueueCloseTest extends KeyedQueueFixture {
    private final Group group = group();
    private final KeyedQueue<String, String, String> queue =
            mail(group).limit(1).timeout(LIMIT).build(recorder);
    private final Gate gate = stall("slow");

    private record Tickets(Ticket<String> running, Ticket<String> ready, Ticket<String> timed, Ticket<String> held) {
        List<Ticket<String>> unstarted() {
            return List.of(ready, timed, held);
        }
    }

    private Tickets oneOfEach() {
        return new Tickets(
                run(queue, "running", "slow"),
                queue.add("ready", "1"),
                queue.addHeld("timed", "2", ofSeconds(5)),
                queue.addHeld("held", "3"));
    }

    private static List<Object> unstartedTasks() {
        return List.of(new KeyedTask<>("ready", "1"), new KeyedTask<>("timed", "2"), new KeyedTask<>("held", "3"));
    }

    @Test
    void closeNowReturnsWhatHasNotStartedAndCancelsItsTimeOuts() {
        Tickets tickets = oneOfEach();
        queue.add("running", "again");
        queue.add("urgent", "4", HIGH);

        assertThat(queue.closeNow()).map(KeyedTask::value).containsExactly("4", "1", "again", "2", "3");

        assertThat(queue.closeNow()).isEmpty();
        assertThat(queue.add("late", "5").admission()).isEqualTo(CLOSED);
        assertThat(tickets.unstarted()).allMatch(Future::isCancelled);
        assertOnlyTheRunningTaskFinishes(tickets);
    }

    @Test
    void aHandlerCanCloseItsQueue() {
        on("closer", () -> {
            queue.add("b", "1");
            events.add("left " + queue.closeNow());
        });
        assertResult(run(queue, "a", "closer"), "closer!");
        assertThat(events).containsExactly("a=closer at PT0S", "left [key b]");
    }

    @Test
    void aTaskThatHasTimedOutStillGoesToTheHandlerAfterCloseNow() {
        group.pause();
        queue.add("a", "1");
        clock.advance(LIMIT);
        assertThat(queue.closeNow()).isEmpty();
        resume(group);
        assertThat(events).containsExactly("a=1 timed out at PT10S");
    }

    @Test
    void shutdownNowDoesNotKeepATaskThatHasTimedOutFromTheHandler() {
        group.pause();
        queue.add("a", "1");
        clock.advance(LIMIT);
        group.shutdownNow();
        clock.runDue();
        assertThat(events).containsExactly("a=1 timed out at PT10S");
        assertThat(group.isTerminated()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aGentleCloseRunsReadyAndTimedTasksAndCancelsHeldOnesWithAWarning(boolean ofGroup) {
        Tickets tickets = oneOfEach();
        if (ofGroup) {
            group.shutdown();
        } else {
            queue.close();
        }
        assertThat(queue.isClosed()).isTrue();
        assertThat(queue.add("late", "4").admission()).isEqualTo(CLOSED);
        assertThat(tickets.held).isCancelled();
        assertThat(LogCapture.textOf(log.awaitFirst())).contains("mail", "1 held");
        assertThat(group.isTerminated()).isFalse();

        release(gate);
        assertThat(events).containsExactly("running=slow at PT0S", "ready=1 at PT0S", "timed=2 at PT0S");
        assertThat(group.isTerminated()).isEqualTo(ofGroup);
    }

    @InEveryVenue
    void aShutdownRunsATimedTaskOfAnIdleQueueAndWaitsForNoTimeOut(Venue venue) throws Exception {
        Group idle = open(venue);
        Ticket<String> ticket = mail(idle).timeout(ofHours(2)).build(recorder).addHeld("a", "1", ofHours(1));
        finish(idle);
        assertResult(ticket, "1!");
        assertThatThrownBy(() -> mail(idle).build(recorder)).isInstanceOf(RejectedExecutionException.class);
    }

    @Test
    void aReadyTaskStillTimesOutAfterAShutdown() {
        run(queue, "running", "slow");
        Ticket<String> ticket = queue.add("a", "1");
        group.shutdown();
        assertTimesOutAfter(LIMIT, ticket);
        release(gate);
        assertThat(events).endsWith("a=1 timed out at PT10S");
        assertThat(group.isTerminated()).isTrue();
    }

    @Test
    void shutdownNowCancelsWhatHasNotStartedAndInterruptsTheRest() {
        Tickets tickets = oneOfEach();
        group.shutdownNow();

        gate.awaitInterrupts(1);
        assertThat(tickets.unstarted()).allMatch(Future::isCancelled);
        assertThat(group.isTerminated()).isFalse();
        release(gate);
        clock.advance(ofHours(1));
        assertThat(events).containsExactly("running=slow at PT0S");
        assertThat(group.isTerminated()).isTrue();
    }

    @Test
    void aBoundedCloseReportsWhatItDiscardedWhatStillRunsAndTheQueue() {
        log.expectRecords();
        oneOfEach();
        CloseReport report = group.close(ZERO);

        assertThat(report.discarded()).map(TaskInfo::task).containsExactlyInAnyOrderElementsOf(unstartedTasks());
        assertThat(report.running()).singleElement().satisfies(task -> {
            assertThat(task.task()).isEqualTo(new KeyedTask<>("running", "slow"));
            assertThat(task.stack()).isNotEmpty();
        });
        assertThat(report.closed()).containsExactly(queue);
        gate.awaitInterrupts(1);
    }

    @Test
    void aBoundedCloseIsCleanIfEverythingRunsWithinItsGrace() {
        group.pause();
        queue.add("ready", "1");
        queue.addHeld("timed", "2", ofSeconds(5));
        assertThat(group.close(ofHours(1)).isClean()).isTrue();
        assertThat(events).containsExactly("ready=1 at PT0S", "timed=2 at PT0S");
    }

    @Test
    void aGroupsCancellingCloseReportsEachTaskAndWaitsForTheRunningOne() throws Exception {
        Tickets tickets = oneOfEach();
        Caller<CloseReport> closer = Caller.blockedIn(group::discardAndClose);
        eventually(() -> assertThat(tickets.unstarted()).allMatch(Future::isCancelled));
        assertThat(closer.isDone()).isFalse();

        assertOnlyTheRunningTaskFinishes(tickets);
        assertThat(closer.result().discarded())
                .map(TaskInfo::task)
                .containsExactlyInAnyOrderElementsOf(unstartedTasks());
    }

    @Test
    void theQueuesCancellingCloseWaitsForTheRunningTask() throws Exception {
        Tickets tickets = oneOfEach();
        Caller<Boolean> closer = Caller.blockedIn(() -> {
            queue.discardAndClose();
            return tickets.running.isDone();
        });
        eventually(() -> assertThat(tickets.unstarted()).allMatch(Future::isCancelled));

        assertOnlyTheRunningTaskFinishes(tickets);
        assertThat(closer.result()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void discardingPendingTasksLeavesHeldOnesAndTheQueueOpen(boolean ofGroup) {
        Tickets tickets = oneOfEach();
        if (ofGroup) {
            assertThat(group.discardPending()).map(TaskInfo::task).containsExactly(new KeyedTask<>("ready", "1"));
        } else {
            assertThat(queue.discardPending()).isOne();
        }
        assertThat(tickets.ready).isCancelled();
        assertCounts(queue, 2, 0, 1);

        release(gate);
        assertResult(run(queue, "ready", "again"), "again!");
        assertTimesOutAfter(LIMIT, tickets.held);
        assertResult(tickets.timed, "2!");
    }

    @Test
    void aDrainWaitsForReadyAndRunningTasksAndIgnoresHeldOnes() throws Exception {
        Tickets tickets = oneOfEach();
        assertThat(queue.drain(ZERO)).isFalse();
        assertThat(group.drain(ZERO)).isFalse();
        Caller<Boolean> drainer = Caller.blockedIn(() -> queue.drain(ofHours(1)) && tickets.ready.isDone());

        release(gate);
        assertThat(drainer.result()).isTrue();
        assertThat(group.drain(ZERO)).isTrue();
        assertCounts(queue, 2, 0, 0);
        queue.closeNow();
    }

    @Test
    void aDrainOfAPausedQueueEndsWhenItsLastReadyTaskIsRemoved() throws Exception {
        group.pause();
        queue.add("a", "1");
        assertThat(queue.drain(ZERO)).isFalse();
        queue.remove("a");
        assertThat(queue.drain(ZERO)).isTrue();
        assertThat(group.drain(ZERO)).isTrue();
    }

    @Test
    void aDrainWaitsForTheHandlingOfATimeOut() throws Exception {
        queue.addHeld("a", "slow");
        clock.advance(LIMIT);
        assertThat(queue.drain(ZERO)).isFalse();
        release(gate);
        assertThat(queue.drain(ZERO)).isTrue();
    }

    private void assertOnlyTheRunningTaskFinishes(Tickets tickets) {
        clock.advance(ofHours(1));
        release(gate);
        assertResult(tickets.running, "slow!");
        assertThat(gate.interrupts()).isZero();
        assertThat(events).containsExactly("running=slow at PT0S");
        assertCounts(queue, 0, 0, 0);
    }
}
