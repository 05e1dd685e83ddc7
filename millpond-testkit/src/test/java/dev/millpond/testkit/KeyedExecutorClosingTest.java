package dev.millpond.testkit;

import static dev.millpond.support.Eventually.awaitTermination;
import static dev.millpond.support.Tasks.NOTHING;
import static dev.millpond.support.Tasks.named;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millpond.CloseReport;
import dev.millpond.Group;
import dev.millpond.Pool;
import dev.millpond.TaskInfo;
import dev.millpond.keyed.KeyedExecutor;
import dev.millpond.support.Caller;
import dev.millpond.support.Gate;
import dev.millpond.support.Step;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Drains, discards and closes, of the executor and of what it is a member of. */
class KeyedExecutorClosingTest extends KeyedExecutorFixture {
    @InEveryVenue
    void aShutdownClosesTheExecutorAndLetsItsTasksRun(Venue venue) throws Exception {
        Group group = open(venue);
        KeyedExecutor<String> executor = KeyedExecutor.in(group).build();
        Gate gate = block(executor, "a");
        executor.execute("a", say("first"));
        executor.execute("a", say("second"));

        group.shutdown();

        assertThat(executor.isClosed()).isTrue();
        assertThat(executor.offer("b", say("refused"))).isFalse();
        assertThatThrownBy(() -> executor.execute("a", say("refused"))).isInstanceOf(RejectedExecutionException.class);
        assertThatThrownBy(KeyedExecutor.in(group)::build).isInstanceOf(RejectedExecutionException.class);
        gate.open();
        awaitTermination(group);
        assertThat(events).containsExactly("first", "second");
        assertThat(gate.interrupts()).isZero();
    }

    @InEveryVenue
    void aShutdownWaitsForAStageAndForTheTasksBehindIt(Venue venue) throws Exception {
        Group group = open(venue);
        KeyedExecutor<String> executor = KeyedExecutor.in(group).build();
        CompletableFuture<String> stage = holdTurn(executor, "a");
        executor.execute("a", say("behind"));

        group.shutdown();
        clock.runDue();
        assertThat(group.isTerminated()).isFalse();
        stage.complete("reply");

        awaitTermination(group);
        assertThat(events).containsExactly("behind");
    }

    @InEveryVenue
    void shutdownNowReturnsExactlyTheUnstartedTasksAndInterruptsTheRunning(Venue venue) throws Exception {
        Group group = open(venue);
        KeyedExecutor<String> executor = KeyedExecutor.in(group).build();
        executor.execute("done", NOTHING);
        clock.runDue();
        List<Gate> gates = IntStream.range(0, venue.width)
                .mapToObj(i -> block(executor, "running " + i))
                .toList();
        Runnable behind = say("behind");
        Runnable ready = say("ready");
        executor.execute("running 0", behind);
        Future<String> job = executor.submit("running 0", noting("job"));
        executor.submit("running 0", noting("cancelled")).cancel(false);
        executor.execute("ready", ready);

        List<Object> returned = List.copyOf(group.shutdownNow());

        assertThat(returned).containsExactlyInAnyOrder(behind, job, ready).containsSubsequence(behind, job);
        assertThat(job).isCancelled();
        awaitTermination(group);
        assertThat(gates).allMatch(gate -> gate.interrupts() == 1);
        assertThat(events).isEmpty();
        assertBalanced(group.snapshot());
    }

    @Test
    void aPoolsShutdownNowUnwrapsTheTasksOfAGroupWithRulesEvenAfterTheExecutorWasClosed() {
        Pool pool = onClock(2);
        Group group = pool.group("timed").maxRunTime(LIMIT).build();
        KeyedExecutor<String> executor = KeyedExecutor.in(group).build();
        block(executor, "a");
        Runnable behind = say("behind");
        executor.execute("a", behind);
        executor.close();

        assertThat(pool.shutdownNow()).containsExactly(behind);
    }

    @InEveryVenue
    void aBoundedCloseReportsWhatItDiscardedWhatStillRunsAndTheExecutor(Venue venue) throws Exception {
        Group group = open(venue);
        KeyedExecutor<String> executor = KeyedExecutor.in(group).build();
        Gate gate = gate();
        Runnable stuck = named("stuck", gate::holdThroughInterrupts);
        Runnable behind = say("behind");
        Callable<String> call = noting("job");
        executor.execute("a", stuck);
        executor.execute("a", behind);
        Future<String> job = executor.submit("a", call);
        clock.runDue();

        CloseReport report = group.close(Duration.ofMillis(1));

        assertThat(report.discarded()).map(TaskInfo::task).containsExactly(behind, call);
        assertThat(report.running()).map(TaskInfo::task).containsExactly(stuck);
        assertThat(report.running().get(0).stack()).isNotEmpty();
        assertThat(report.closed()).containsExactly(executor);
        assertThat(job).isCancelled();
        gate.awaitInterrupts(1);
        gate.open();
        awaitTermination(group);
        assertThat(events).isEmpty();
    }

    @Test
    void aBoundedCloseReportsATaskThatAwaitsItsStage() {
        Group group = group().build();
        KeyedExecutor<String> executor = KeyedExecutor.in(group).build();
        var stage = new CompletableFuture<String>();
        Callable<CompletableFuture<String>> call = () -> stage;
        executor.submitAsync("a", call);
        clock.runDue();

        CloseReport report = group.close(Duration.ZERO);
        stage.complete("late");

        assertThat(report.running()).map(TaskInfo::task).containsExactly(call);
    }

    @Test
    void aBoundedCloseEndsAPauseAndIsCleanIfAllTasksFinish() {
        Group group = group().build();
        KeyedExecutor<String> executor = KeyedExecutor.in(group).build();
        group.pause();
        executor.execute("a", say("first"));
        executor.execute("a", say("second"));

        assertThat(group.close(Duration.ofHours(1)).isClean()).isTrue();

        assertThat(events).containsExactly("first", "second");
    }

    @Test
    void closingTheExecutorRefusesNewTasksRunsTheOldAndLeavesItsGroup() throws Exception {
        Group group = group().build();
        KeyedExecutor<String> executor =
                KeyedExecutor.in(group).name("accounts").build();
        Gate gate = block(executor, "a");
        executor.execute("a", say("accepted"));

        executor.close();

        assertThatIllegalStateException()
                .isThrownBy(() -> executor.submit("a", noting("refused")))
                .withMessageContainingAll("accounts", "closed");
        assertThat(executor.offer("b", say("refused"))).isFalse();
        gate.open();
        executor.drain();
        assertThat(events).containsExactly("accepted");
        assertThat(group.isShutdown()).isFalse();
        assertThat(group.discardAndClose().closed()).isEmpty();
    }

    @Test
    void discardAndCloseCancelsWhatHasNotStartedAndWaitsForTheRest() throws Exception {
        KeyedExecutor<String> executor = KeyedExecutor.in(group().build()).build();
        Gate gate = block(executor, "a");
        Future<String> job = executor.submit("a", noting("discarded"));
        Caller<Boolean> closer = Caller.start(() -> {
            executor.discardAndClose();
            return executor.isClosed();
        });

        assertThatThrownBy(job::get).isInstanceOf(CancellationException.class);
        assertThat(closer.isDone()).isFalse();
        gate.open();

        assertThat(closer.result()).isTrue();
        assertThat(events).isEmpty();
        assertThat(gate.interrupts()).isZero();
    }

    @InEveryVenue
    void discardingLeavesTheExecutorOpenAndARunningKeyItsTurn(Venue venue) {
        Group group = open(venue);
        KeyedExecutor<String> executor = KeyedExecutor.in(group).build();
        Gate gate = block(executor, "a");
        Runnable discarded = say("discarded");
        executor.execute("a", discarded);
        Future<String> job = executor.submit("a", noting("discarded"));

        assertThat(executor.discardPending()).isEqualTo(2);
        assertThat(job).isCancelled();
        executor.execute("a", discarded);
        assertThat(group.discardPending()).map(TaskInfo::task).containsExactly(discarded);
        assertThat(executor.pending()).isZero();

        executor.execute("a", note("kept"));
        clock.advance(LIMIT);
        release(gate);
        assertThat(events).containsExactly("kept at PT10S");
        assertBalanced(group.snapshot());
    }

    @Test
    void aDiscardedJobsStageMaySubmitAgain() {
        Group group = group().build();
        KeyedExecutor<String> executor = KeyedExecutor.in(group).build();
        group.pause();
        executor.submit("a", noting("discarded"))
                .stage()
                .whenComplete((result, failure) -> executor.execute("a", say("retry")));

        assertThat(executor.discardPending()).isEqualTo(1);
        group.resume();
        clock.runDue();

        assertThat(events).containsExactly("retry");
    }

    @Test
    void drainsOfTheExecutorItsGroupAndThePoolWaitForTheLastTaskOfAKey() throws Exception {
        Pool pool = onClock(2);
        Group group = pool.group("orders").build();
        KeyedExecutor<String> executor = KeyedExecutor.in(group).build();
        CompletableFuture<String> stage = holdTurn(executor, "a");
        IntStream.range(0, 3_000).forEach(i -> executor.execute("a", say("ran")));
        List<Caller<Integer>> drainers = Stream.<Step>of(executor::drain, group::drain, pool::drain)
                .map(drain -> Caller.blockedIn(() -> {
                    drain.run();
                    return events.size();
                }))
                .toList();

        stage.complete("reply");

        for (Caller<Integer> drainer : drainers) {
            assertThat(drainer.result()).isEqualTo(3_000);
        }
    }

    @Test
    void anExecutorsDrainAndDiscardLeaveOtherWorkAlone() throws Exception {
        Group group = group().build();
        KeyedExecutor<String> idle = KeyedExecutor.in(group).build();
        KeyedExecutor<String> busy = KeyedExecutor.in(group).build();
        block(busy, "a");
        busy.execute("a", NOTHING);

        idle.execute("a", say("same key elsewhere"));
        clock.runDue();
        idle.drain();

        assertThat(events).containsExactly("same key elsewhere");
        assertThat(idle.discardPending()).isZero();
        assertThat(busy.pending()).isEqualTo(1);
    }
}
