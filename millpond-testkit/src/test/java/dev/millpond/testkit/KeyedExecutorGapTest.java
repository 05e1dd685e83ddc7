package dev.millpond.testkit;

import static dev.millpond.support.Eventually.awaitTermination;
import static dev.millpond.support.Tasks.NOTHING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millpond.CloseReport;
import dev.millpond.Group;
import dev.millpond.Pool;
import dev.millpond.keyed.KeyedExecutor;
import dev.millpond.support.Caller;
import dev.millpond.support.Gate;
import java.io.IOException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

class KeyedExecutorGapTest extends KeyedExecutorFixture {
    private static KeyedExecutor<String> withGap(Group group) {
        return KeyedExecutor.in(group).gap(GAP).build();
    }

    /** Has a key run one task, and leaves another waiting out the gap. */
    private Future<String> resting(KeyedExecutor<String> executor) {
        executor.execute("a", NOTHING);
        Future<String> job = executor.submit("a", noting("rested"));
        clock.runDue();
        assertThat(executor.pending()).isEqualTo(1);
        return job;
    }

    @InEveryVenue
    void aGapPartsAKeysTasksAndHoldsNoThreadOrPlace(Venue venue) {
        Group group = open(venue);
        KeyedExecutor<String> executor = withGap(group);
        List<String> keys = List.of("a", "b", "c");
        for (int round = 0; round < 3; round++) {
            keys.forEach(key -> executor.execute(key, note(key)));
        }
        clock.runDue();
        release(block(venue, group));

        clock.advance(Duration.ofMinutes(1));

        for (String key : keys) {
            assertThat(events)
                    .filteredOn(event -> event.startsWith(key))
                    .containsExactly(key + " at PT0S", key + " at PT5S", key + " at PT10S");
        }
    }

    @Test
    void aGapCountsFromTheEndOfATaskOrOfItsStageEvenIfThatFailed() {
        KeyedExecutor<String> executor = withGap(group().build());
        Gate gate = block(executor, "blocked");
        CompletableFuture<String> stage = holdTurn(executor, "async");
        executor.execute("blocked", note("blocked"));
        executor.execute("async", note("async"));

        clock.advance(LIMIT);
        release(gate);
        clock.advance(Duration.ofSeconds(1));
        stage.completeExceptionally(new IOException("reset"));
        clock.advance(LIMIT);

        assertThat(events).containsExactly("blocked at PT15S", "async at PT16S");
    }

    @Test
    void aTaskThatIsSubmittedLaterWaitsForWhatIsLeftOfTheGap() {
        KeyedExecutor<String> executor = withGap(group().build());
        executor.execute("a", NOTHING);
        clock.advance(GAP.minus(NANOSECOND));

        executor.execute("a", note("within"));
        clock.advance(NANOSECOND.plus(GAP));
        executor.execute("a", note("after"));
        clock.runDue();

        assertThat(events).containsExactly("within at PT5S", "after at PT10S");
    }

    @Test
    void cancellingOrDiscardingWhatWaitsNeitherEndsTheGapNorRestartsIt() throws Exception {
        KeyedExecutor<String> executor = withGap(group().build());
        Future<String> job = resting(executor);
        clock.advance(Duration.ofSeconds(1));

        job.cancel(false);
        assertThat(executor.drain(Duration.ZERO)).isTrue();
        executor.execute("a", note("discarded"));
        assertThat(executor.discardPending()).isEqualTo(1);
        assertThat(executor.drain(Duration.ZERO)).isTrue();
        executor.execute("a", note("kept"));
        clock.advance(LIMIT);

        assertThat(events).containsExactly("kept at PT5S");
    }

    @InEveryVenue
    void drainsWaitForATaskBehindAGapButNotForTheGapAfterTheLast(Venue venue) throws Exception {
        Group group = open(venue);
        KeyedExecutor<String> executor = withGap(group);
        resting(executor);

        clock.advance(GAP.minus(NANOSECOND));
        assertThat(executor.drain(Duration.ZERO)).isFalse();
        assertThat(group.drain(Duration.ZERO)).isFalse();
        clock.advance(NANOSECOND);

        executor.drain();
        group.drain();
        assertThat(events).containsExactly("rested at PT5S");
    }

    @Test
    void aPoolsDrainWaitsForAGapInOneOfItsGroups() throws Exception {
        Pool pool = onClock(2);
        resting(withGap(pool.group("outer").build().group("inner").build()));
        assertThat(pool.drain(Duration.ZERO)).isFalse();
        Caller<List<String>> drainer = Caller.blockedIn(() -> {
            pool.drain();
            return List.copyOf(events);
        });

        clock.advance(GAP);

        assertThat(drainer.result()).containsExactly("rested at PT5S");
    }

    @InEveryVenue
    void anOrderlyShutdownKeepsTheGapsAndEndsWithTheLastTask(Venue venue) throws Exception {
        Group group = open(venue);
        KeyedExecutor<String> executor = withGap(group);
        resting(executor);
        executor.execute("a", note("last"));

        group.shutdown();
        clock.advance(LIMIT.minus(NANOSECOND));
        assertThat(group.isTerminated()).isFalse();
        clock.advance(NANOSECOND);

        awaitTermination(group);
        assertThat(events).containsExactly("rested at PT5S", "last at PT10S");
    }

    @Test
    void aPoolsShutdownWaitsForAGapInOneOfItsGroups() throws Exception {
        Pool pool = onClock(2);
        resting(withGap(pool.group("hosts").build()));

        pool.shutdown();
        clock.runDue();
        assertThat(pool.isTerminated()).isFalse();
        clock.advance(GAP);

        awaitTermination(pool);
        assertThat(events).containsExactly("rested at PT5S");
    }

    @Test
    void aGapWithNoTaskBehindItHoldsUpNoShutdown() throws Exception {
        Pool pool = onClock(2);
        KeyedExecutor<String> executor = withGap(pool);
        executor.execute("idle", NOTHING);
        Future<String> job = resting(executor);

        pool.shutdown();
        job.cancel(false);

        awaitTermination(pool);
        assertThat(events).isEmpty();
    }

    @Test
    void shutdownNowReturnsATaskBehindAGapAndDoesNotWaitForIt() throws Exception {
        Pool pool = onClock(2);
        KeyedExecutor<String> executor = withGap(pool);
        Runnable waiting = say("waiting");
        executor.execute("a", NOTHING);
        executor.execute("a", waiting);
        clock.runDue();

        assertThat(pool.shutdownNow()).containsExactly(waiting);

        awaitTermination(pool);
        assertThat(events).isEmpty();
    }

    @Test
    void aBoundedCloseAtOnceDiscardsWhatGapsWouldKeepPastItsGrace() throws Exception {
        Group group = group().build();
        KeyedExecutor<String> executor =
                KeyedExecutor.in(group).gap(Duration.ofHours(1)).build();
        resting(executor);
        executor.execute("a", note("in time"));
        Future<String> tooLate = executor.submit("a", noting("too late"));

        Caller<CloseReport> closer = Caller.start(() -> group.close(Duration.ofMinutes(150)));
        assertThatThrownBy(tooLate::get).isInstanceOf(CancellationException.class);
        clock.advance(Duration.ofHours(2));

        assertThat(closer.result().discarded()).hasSize(1);
        assertThat(events).containsExactly("rested at PT1H", "in time at PT2H");
    }

    @Test
    void aGapPassesDuringAPause() {
        Group group = group().build();
        resting(withGap(group));

        group.pause();
        clock.advance(LIMIT);
        group.resume();
        clock.runDue();

        assertThat(events).containsExactly("rested at PT10S");
    }

    @Test
    void thousandsOfGapsEndAtOnce() {
        KeyedExecutor<Integer> executor =
                KeyedExecutor.in(group().build()).gap(GAP).build();
        for (int key = 0; key < 2_000; key++) {
            executor.execute(key, NOTHING);
            executor.execute(key, note("second"));
        }

        clock.advance(LIMIT);

        assertThat(events).hasSize(2_000).containsOnly("second at PT5S");
    }

    @Test
    void aGapThatNeverEndsCanStillBeDiscarded() {
        Group group = group().build();
        Future<String> job = resting(
                KeyedExecutor.in(group).gap(ChronoUnit.FOREVER.getDuration()).build());
        clock.advance(Duration.ofDays(365));

        assertThat(group.discardAndClose().discarded()).hasSize(1);

        assertThat(job).isCancelled();
    }
}
