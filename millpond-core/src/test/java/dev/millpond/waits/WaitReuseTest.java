package dev.millpond.waits;

import static dev.millpond.support.Tasks.NOTHING;
import static java.util.concurrent.TimeUnit.HOURS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.Group;
import dev.millpond.Job;
import dev.millpond.Pool;
import dev.millpond.TunedPools;
import dev.millpond.internal.wait.Signals;
import dev.millpond.internal.wait.Waiter;
import dev.millpond.support.Fixture;
import dev.millpond.support.Gate;
import dev.millpond.support.ObservedClock;
import dev.millpond.support.Threads;
import java.time.Duration;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The races of a signalled wait that is armed again, each forced by a target that acts at the critical moment. */
class WaitReuseTest extends Fixture {
    private static final Duration HOUR = Duration.ofHours(1);

    private final Wakeups wakeups = new Wakeups();

    /** An event whose next {@code add} a test can take over. */
    private static final class StagedEvent extends Signals {
        Consumer<Waiter> insteadOfNextAdd;

        StagedEvent(boolean autoReset) {
            super(0, 1, true, autoReset);
        }

        @Override
        public void add(Waiter waiter, boolean once) {
            Consumer<Waiter> instead = insteadOfNextAdd;
            insteadOfNextAdd = null;
            if (instead == null) {
                super.add(waiter, once);
            } else {
                instead.accept(waiter);
            }
        }
    }

    /** Acts after the waiter ahead of it has taken a signal, and before that one is woken. */
    private static final class Bystander extends Waiter {
        private final Runnable action;

        Bystander(Runnable action) {
            this.action = action;
        }

        @Override
        protected Answer accept(Object token) {
            action.run();
            return Answer.DECLINED;
        }

        @Override
        protected void wake() {}

        @Override
        protected boolean hasEnded() {
            return false;
        }
    }

    @Test
    void aSecondArmingThatIsSignalledAtOnceDoesNotCostTheFirstItsWorker() throws Exception {
        var clock = new ObservedClock();
        Pool pool = build(TunedPools.on(clock).name("reuse").threads(0, 2));
        Watch watch = Watch.in(pool.group("watchers").build(), wakeups);
        var event = new StagedEvent(false);
        var waitable = new Waitable(event);
        watch.arm(waitable);
        event.add(new Bystander(() -> watch.arm(waitable)), false);
        event.insteadOfNextAdd = waiter -> waiter.deliver("the same signal");
        // With every thread asleep, only the first signal's call for a worker can get the callbacks run.
        clock.awaitAsleep(() -> Threads.of("reuse"), Duration.ofSeconds(1));

        event.release(1);

        wakeups.expect(Wakeup.Cause.SIGNALLED);
        wakeups.expect(Wakeup.Cause.SIGNALLED);
    }

    @ParameterizedTest
    @EnumSource(names = {"SIGNALLED", "TIMED_OUT"})
    void aTimeOutWaitsUntilAReusedWaitHasAskedItsTarget(Wakeup.Cause cause) throws Exception {
        var clock = new ObservedClock();
        Group group =
                build(TunedPools.on(clock).threads(2, 2)).group("watchers").build();
        Gate inCallback = gate();
        Watch watch = Watch.in(group, wakeups.andThen(wakeup -> inCallback.hold()));
        var event = new StagedEvent(true);
        var waitable = new Waitable(event);
        watch.arm(waitable, HOUR);
        event.release(1);
        wakeups.expect(Wakeup.Cause.SIGNALLED);
        if (cause == Wakeup.Cause.SIGNALLED) {
            event.release(1);
        }
        // A group's timers come due in order, so this one shows that the time-out has.
        Job<?> later = group.schedule(NOTHING, 2, HOURS);
        event.insteadOfNextAdd = waiter -> {
            clock.advance(HOUR.multipliedBy(2));
            later.stage().toCompletableFuture().join();
            event.add(waiter, false);
        };

        watch.arm(waitable, HOUR);
        clock.advance(Duration.ofSeconds(1));
        inCallback.open();

        wakeups.expect(cause);
        assertThat(event.count()).isZero();
    }
}
