package dev.millpond.waits;

import static dev.millpond.waits.Wakeup.Cause.SIGNALLED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.millpond.support.Caller;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PermitsTest extends WatchFixture {
    @Test
    void eachSatisfiedWaitTakesOnePermit() throws Exception {
        Permits permits = Permits.of(4, 5);

        watch.arm(permits);
        wakeups.expect(SIGNALLED);
        assertThat(permits.available()).isEqualTo(3);
        permits.acquire();
        assertThat(permits.tryAcquire(AMPLE)).isTrue();
        assertThat(permits.tryAcquire()).isTrue();

        assertThat(permits.tryAcquire()).isFalse();
        assertThat(permits.available()).isZero();
    }

    @Test
    void aReleaseSatisfiesAsManyWaitsAsItHasPermitsAndTheRestAreKept() throws Exception {
        Permits permits = Permits.of(0, 10);
        List<Watch> watches =
                Stream.generate(() -> armed(group, permits, wakeups)).limit(4).toList();

        permits.release(3);
        assertThat(watches).map(Watch::isArmed).containsExactly(false, false, false, true);
        assertThat(permits.available()).isZero();

        permits.release(3);
        group.drain();
        assertThat(wakeups.causes()).hasSize(4).containsOnly(SIGNALLED);
        assertThat(permits.available()).isEqualTo(2);
    }

    @Test
    void aReleaseBeyondTheMaximumThrowsAndChangesNothing() {
        Permits permits = Permits.of(1, 3);

        assertThatIllegalStateException().isThrownBy(() -> permits.release(3)).withMessageContaining("maximum of 3");
        assertThat(permits.available()).isOne();

        permits.release(2);
        assertThatIllegalStateException().isThrownBy(permits::release);
        assertThat(permits.available()).isEqualTo(3);
    }

    @Test
    void aRefusedReleaseSatisfiesNoWait() {
        Permits permits = Permits.of(0, 1);
        watch.arm(permits);

        assertThatIllegalStateException().isThrownBy(() -> permits.release(2));

        assertThat(watch.isArmed()).isTrue();
    }

    @Test
    void theCountDoesNotWrapRound() {
        Permits permits = Permits.of(Integer.MAX_VALUE, Integer.MAX_VALUE);

        assertThatIllegalStateException().isThrownBy(() -> permits.release(Integer.MAX_VALUE));

        assertThat(permits.available()).isEqualTo(Integer.MAX_VALUE);
    }

    @Test
    void threadsAndWatchesAreServedInTheOrderThatTheyBegan() throws Exception {
        Permits permits = Permits.of(0, 3);
        Caller<Boolean> first = Caller.blockedIn(() -> permits.tryAcquire(AMPLE));
        watch.arm(permits);
        Caller<Boolean> third = Caller.blockedIn(() -> permits.tryAcquire(AMPLE));

        permits.release();
        assertThat(permits.tryAcquire()).as("a newcomer's attempt").isFalse();
        assertThat(first.result()).isTrue();
        assertThat(watch.isArmed()).isTrue();

        permits.release();
        wakeups.expect(SIGNALLED);
        assertThat(third.isDone()).isFalse();

        permits.release();
        assertThat(third.result()).isTrue();
    }

    @Test
    void oneReleaseWakesEveryThreadThatItSatisfies() throws Exception {
        Permits permits = Permits.of(0, 3);
        List<Caller<Boolean>> threads = Stream.generate(() -> Caller.blockedIn(() -> permits.tryAcquire(AMPLE)))
                .limit(3)
                .toList();

        permits.release(3);

        for (Caller<Boolean> thread : threads) {
            assertThat(thread.result()).isTrue();
        }
    }
}
