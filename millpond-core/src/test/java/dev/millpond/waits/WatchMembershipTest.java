package dev.millpond.waits;

import static dev.millpond.support.Eventually.awaitTermination;
import static dev.millpond.support.Eventually.awaitZero;
import static dev.millpond.support.Eventually.eventually;
import static dev.millpond.support.Tasks.NOTHING;
import static dev.millpond.waits.Wakeup.Cause.SIGNALLED;
import static dev.millpond.waits.Wakeup.Cause.TIMED_OUT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.millpond.CloseReport;
import dev.millpond.Group;
import dev.millpond.TaskInfo;
import dev.millpond.support.Caller;
import dev.millpond.support.Failures;
import dev.millpond.support.Gate;
import dev.millpond.support.Threads;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.RejectedExecutionException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Watches as members of a group: its rules, and its close. */
class WatchMembershipTest extends WatchFixture {
    private final Gate gate = gate();

    @Test
    void aFullGroupStillQueuesCallbacksAndTheyTakeNoneOfItsCapacity() throws Exception {
        Group narrow = pool.group("narrow").limit(1).capacity(1).build();
        Gate busy = occupy(narrow, 1);
        armed(narrow, alreadySet(), wakeups);
        assertThat(narrow.offer(NOTHING)).isTrue();
        assertThat(narrow.offer(NOTHING)).isFalse();

        Event event = Event.manualReset(false);
        armed(narrow, event, wakeups);
        event.set();
        Watch.in(narrow, wakeups).arm(neverSet(), Duration.ZERO);
        busy.open();
        narrow.drain();

        assertThat(wakeups.causes()).containsExactlyInAnyOrder(SIGNALLED, SIGNALLED, TIMED_OUT);
    }

    @Test
    void aCallbackWaitsForAPlaceUnderItsGroupsLimit() throws Exception {
        group.setLimit(1);
        Gate busy = occupy(group, 1);

        watch.arm(alreadySet());

        listen(pool, alreadySet()).expect(SIGNALLED);
        assertThat(wakeups.causes()).isEmpty();
        busy.open();
        wakeups.expect(SIGNALLED);
    }

    @ForEveryKind
    void aCloseDisarmsAndClosesTheMembersAndNoOthers(Kind kind) throws Exception {
        Signal signal = signal(kind);
        watch.arm(signal.waitable(), AMPLE.dividedBy(2));
        Watch nested = armed(group.group("child").build(), signal.waitable(), wakeups);
        Wakeups outsider = listen(pool, signal.waitable());

        assertThat(group.close(AMPLE).isClean()).isTrue();

        assertThat(group.isTerminated()).isTrue();
        assertThat(List.of(watch, nested)).allMatch(Watch::isClosed).noneMatch(Watch::isArmed);
        signal.raise();
        outsider.expect(SIGNALLED);
        assertNoMoreCallbacks();
    }

    @Test
    void aBoundedCloseWaitsForRunningAndPendingCallbacks() throws Exception {
        Watch held = heldAt(gate, group);
        held.arm(alreadySet());
        Caller<CloseReport> closer = Caller.start(() -> group.close(AMPLE));
        eventually(() -> assertThat(held.isClosed()).isTrue());
        assertThat(group.isTerminated()).isFalse();

        gate.open();

        assertThat(closer.result().isClean()).isTrue();
        assertThat(gate.arrivals()).isEqualTo(2);
    }

    @Test
    void aCallbackThatOutlastsTheGraceIsInterruptedAndReported() {
        Watch stuck = armed(group, alreadySet(), wakeup -> gate.holdThroughInterrupts());
        stuck.setName("stuck");
        gate.awaitArrivals(1);

        CloseReport report = group.close(BRIEF);

        assertThat(report.running()).singleElement().satisfies(info -> {
            assertThat(info.task()).isSameAs(stuck);
            assertThat(info.name()).isEqualTo("stuck");
            assertThat(info.stack()).map(StackTraceElement::getMethodName).contains("holdThroughInterrupts");
        });
        gate.awaitInterrupts(1);
    }

    @Test
    void aCancellingCloseDiscardsAtOnceAndWaitsForTheRunningWithoutInterrupting() throws Exception {
        Permits permits = Permits.of(1, 1);
        Watch held = heldAt(gate, group);
        held.arm(permits);

        Caller<CloseReport> closer = Caller.start(group::discardAndClose);
        eventually(() -> assertThat(permits.available()).isOne());
        assertThat(closer.isDone()).isFalse();
        gate.open();

        assertThat(closer.result().discarded()).map(TaskInfo::task).containsExactly(held);
        assertThat(gate.arrivals()).isOne();
        assertThat(gate.interrupts()).isZero();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aReportListsOnceEachWatchThatWasOpenAndEachThatLostCallbacks(boolean bounded) {
        occupy(pool, 2);
        Watch waiting = armed(group.group("child").build(), neverSet(), IGNORE);
        Watch pendingTwice = armed(group, alreadySet(), IGNORE);
        pendingTwice.arm(alreadySet());
        Watch closedButPending = armed(group, alreadySet(), IGNORE);
        closedButPending.close();
        Watch.in(group, IGNORE).close();
        armed(pool, neverSet(), IGNORE);

        CloseReport report = bounded ? group.close(BRIEF) : group.discardAndClose();

        assertThat(report.closed()).containsExactlyInAnyOrder(watch, waiting, pendingTwice);
        assertThat(report.discarded()).map(TaskInfo::task).containsExactlyInAnyOrder(pendingTwice, closedButPending);
        assertThat(report.running()).isEmpty();
    }

    @Test
    void aPoolsReportListsItsOwnWatchesAndThoseOfItsGroups() {
        Watch own = armed(pool, neverSet(), IGNORE);

        assertThat(pool.close(AMPLE).closed()).containsExactlyInAnyOrder(own, watch);
    }

    @Test
    void aClosedGroupRefusesNewWatchesAndArmingsAndAnotherCanTakeItsPlace() throws Exception {
        Permits permits = Permits.of(1, 1);
        group.close();

        assertThatThrownBy(() -> Watch.in(group, IGNORE))
                .isInstanceOf(RejectedExecutionException.class)
                .hasMessageContaining("watchers");
        assertThatThrownBy(() -> watch.arm(permits))
                .isInstanceOf(RejectedExecutionException.class)
                .hasMessageContaining("watchers");
        watch.close();
        watch.discardAndClose();

        listen(pool.group("watchers").build(), permits).expect(SIGNALLED);
    }

    @Test
    void aCallbackCanNeitherArmNorMakeAWatchOnceTheCloseHasBegun() throws Exception {
        Permits permits = Permits.of(1, 1);
        List<Throwable> thrown = new CopyOnWriteArrayList<>();
        armed(group, alreadySet(), wakeup -> {
            gate.hold();
            thrown.add(catchThrowable(() -> wakeup.watch().arm(permits)));
            thrown.add(catchThrowable(() -> watch.arm(permits)));
            thrown.add(catchThrowable(() -> Watch.in(group, IGNORE)));
        });
        gate.awaitArrivals(1);

        group.shutdown();
        gate.open();
        awaitTermination(group);

        assertThat(thrown).hasSize(3).allMatch(RejectedExecutionException.class::isInstance);
        assertThat(permits.available()).isOne();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRefusalThatEndsTheCallbackOfAClosedWatchIsNotReported(boolean withItsGroup) throws Exception {
        var failures = new Failures();
        Group home = pool.group("home").errorHandler(failures).build();
        Watch looping = armed(home, alreadySet(), wakeup -> {
            gate.hold();
            wakeup.watch().arm(wakeup.waitable());
        });
        gate.awaitArrivals(1);

        if (withItsGroup) {
            home.shutdown();
        } else {
            looping.close();
        }
        gate.open();
        finish(pool);

        assertThat(gate.arrivals()).isOne();
        assertThat(failures.reported()).isEmpty();
    }

    @Test
    void anOpenWatchsCallbackThatArmsAClosedOneIsReported() {
        var failures = new Failures();
        watch.close();

        armed(pool.group("home").errorHandler(failures).build(), alreadySet(), wakeup -> watch.arm(neverSet()));

        assertThat(failures.awaitOnly().cause()).isInstanceOf(IllegalStateException.class);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void noWatchThatIsMadeWhileTheCloseBeginsEscapesIt(boolean wholePool) throws Exception {
        for (int round = 0; round < 20; round++) {
            Group closing = wholePool ? pool(0, 2) : pool.group("closing").build();
            Queue<Watch> made = new ConcurrentLinkedQueue<>();
            var begun = new CountDownLatch(round + 1);
            Caller<Void> maker = Caller.start(() -> {
                while (true) {
                    Watch next = Watch.in(closing, IGNORE);
                    made.add(next);
                    next.arm(neverSet(), AMPLE);
                    begun.countDown();
                    Threads.spin(5_000);
                }
            });
            awaitZero(begun);

            CloseReport report = closing.close(AMPLE);

            assertThat(maker.failure()).isInstanceOf(RejectedExecutionException.class);
            assertThat(made).allMatch(Watch::isClosed).noneMatch(Watch::isArmed);
            assertThat(report.closed()).hasSameSizeAs(made);
            assertThat(closing.isTerminated()).isTrue();
        }
    }
}
