package dev.millpond.waits;

import static dev.millpond.waits.Wakeup.Cause.SIGNALLED;
import static dev.millpond.waits.Wakeup.Cause.TIMED_OUT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.Pool;
import dev.millpond.support.Failures;
import dev.millpond.support.Gate;
import dev.millpond.support.Threads;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class ArmingTest extends WatchFixture {
    @Test
    void aNewWatchIsDisarmedAndRunsNothing() throws Exception {
        assertThat(watch.isArmed()).isFalse();
        assertThat(watch.isClosed()).isFalse();
        assertThat(watch.disarm()).isFalse();
        assertNoMoreCallbacks();
    }

    @Test
    void theThreadThatSignalsOrArmsNeverRunsTheCallback() throws Exception {
        List<Thread> runners = new CopyOnWriteArrayList<>();
        Event event = Event.manualReset(false);
        Watch noting = armed(pool, event, wakeup -> runners.add(Thread.currentThread()));

        event.set();
        noting.arm(event);
        noting.arm(neverSet(), Duration.ZERO);
        noting.drain();

        assertThat(runners).hasSize(3).isSubsetOf(Threads.workersOf(pool));
    }

    @Test
    void aWorkerThatSignalsFinishesItsTaskFirst() throws Exception {
        Pool single = pool(1, 1);
        List<String> order = new CopyOnWriteArrayList<>();
        Event event = Event.autoReset(false);
        armed(single, event, wakeup -> order.add("callback"));

        single.execute(() -> {
            event.set();
            order.add("task");
        });
        single.drain();

        assertThat(order).containsExactly("task", "callback");
    }

    @Test
    void aZeroTimeOutNeverEndsTheWaitThatItsCallbackBegins() throws Exception {
        for (int round = 0; round < 2_000; round++) {
            Event event = Event.autoReset(true);
            try (Watch again =
                    Watch.in(group, wakeup -> wakeup.watch().arm(wakeup.cause() == SIGNALLED ? event : neverSet()))) {
                again.arm(event, Duration.ZERO);
                again.drain();
                event.set();
                assertThat(event.isSet())
                        .as("the event in round %d, with its watch armed", round)
                        .isFalse();
            }
        }
    }

    @Test
    void aWatchThatIsArmedAgainByItsCallbackGoesBehindThoseThatCameMeanwhile() throws Exception {
        Event event = Event.autoReset(false);
        Gate gate = gate();
        Watch first = armed(group, event, wakeup -> {
            gate.hold();
            wakeup.watch().arm(event);
        });
        event.set();
        gate.awaitArrivals(1);
        watch.arm(event);
        gate.open();
        first.drain();

        event.set();

        assertThat(watch.isArmed()).isFalse();
        assertThat(first.isArmed()).isTrue();
    }

    @Test
    void laterSignalsDoNothingUntilTheWatchIsArmedAgain() throws Exception {
        Permits permits = Permits.of(0, 3);
        watch.arm(permits);

        permits.release(2);
        wakeups.expect(SIGNALLED);
        permits.release();
        assertNoMoreCallbacks();
        assertThat(permits.available()).isEqualTo(2);

        watch.arm(permits);
        wakeups.expect(SIGNALLED);
        assertThat(permits.available()).isOne();
    }

    @Test
    void aSetThatArrivesBeforeTheCallbackArmsAgainIsNotLost() throws Exception {
        Gate gate = gate();
        Event event = Event.autoReset(true);
        Watch looping = armed(group, event, wakeups.andThen(wakeup -> {
            gate.hold();
            wakeup.watch().arm(event);
        }));
        gate.awaitArrivals(1);

        event.set();
        gate.open();
        looping.drain();

        assertThat(wakeups.causes()).containsExactly(SIGNALLED, SIGNALLED);
        assertThat(looping.isArmed()).isTrue();
    }

    @Test
    void aWatchThatArmsItselfAgainGoesBehindThoseThatBeganToWaitMeanwhile() throws Exception {
        Gate gate = gate();
        Permits permits = Permits.of(0, 1);
        Watch looping = armed(group, permits, wakeup -> {
            gate.hold();
            wakeup.watch().arm(permits);
        });
        permits.release();
        watch.arm(permits);
        gate.open();
        looping.drain();

        permits.release();

        wakeups.expect(SIGNALLED);
        assertThat(gate.arrivals()).isOne();
    }

    @Test
    void aWatchsCallbacksRunOneAtATimeInTheOrderThatTheirWaitsEnded() throws Exception {
        Gate gate = gate();
        Watch slow = armed(group, alreadySet(), wakeups.andThen(wakeup -> gate.hold()));
        gate.awaitArrivals(1);

        slow.arm(neverSet(), Duration.ZERO);
        slow.arm(alreadySet());
        // The other worker would have come to those two before this.
        listen(group, alreadySet()).expect(SIGNALLED);
        assertThat(gate.arrivals()).isOne();

        gate.open();
        slow.drain();
        assertThat(wakeups.causes()).containsExactly(SIGNALLED, TIMED_OUT, SIGNALLED);
    }

    @Test
    void disarmingSaysWhetherTheWatchWasArmedAndLeavesAPendingCallbackToRun() throws Exception {
        group.pause();
        watch.arm(alreadySet());
        assertThat(watch.disarm()).isFalse();

        watch.arm(neverSet());
        assertThat(watch.disarm()).isTrue();
        assertThat(watch.isArmed()).isFalse();
        assertThat(watch.disarm()).isFalse();

        group.resume();
        wakeups.expect(SIGNALLED);
        assertNoMoreCallbacks();
    }

    @Test
    void aTimeOutOnTheRealClocksIsNeverEarly() throws Exception {
        long start = System.nanoTime();
        watch.arm(neverSet(), BRIEF);
        wakeups.expect(TIMED_OUT);
        assertThat(System.nanoTime() - start).isGreaterThanOrEqualTo(BRIEF.toNanos());

        Instant deadline = Instant.now().plus(BRIEF);
        watch.arm(neverSet(), deadline);
        wakeups.expect(TIMED_OUT);
        assertThat(Instant.now()).isAfterOrEqualTo(deadline);
    }

    @Test
    void whatACallbackThrowsIsReportedUnderTheWatchsNameAndTheWatchCarriesOn() throws Exception {
        var failures = new Failures();
        var thrown = new IllegalStateException("bad file");
        Watch failing = Watch.in(pool.group("failing").errorHandler(failures).build(), wakeups.andThen(wakeup -> {
            throw thrown;
        }));
        failing.setName("inbox");

        failing.arm(alreadySet());
        assertThat(failures.awaitOnly()).isEqualTo(new Failures.Failure("inbox", thrown));
        failing.arm(alreadySet());
        failing.drain();

        assertThat(wakeups.causes()).containsExactly(SIGNALLED, SIGNALLED);
    }
}
