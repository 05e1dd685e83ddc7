package dev.millpond.waits;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millpond.support.Caller;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Threads that block on an auto-reset event or on permits. */
@ParameterizedClass
@ValueSource(strings = {"event", "permits"})
class BlockingWaitTest {
    private static final Duration BRIEF = Duration.ofMillis(5);

    private final boolean isEvent;
    private final Event event = Event.autoReset(false);
    private final Permits permits = Permits.of(0, 1);

    BlockingWaitTest(String kind) {
        isEvent = kind.equals("event");
    }

    @Test
    void aThreadBlocksUntilTheSignalAndTakesIt() throws Exception {
        Caller<Boolean> thread = Caller.blockedIn(this::await);
        assertThat(thread.isDone()).isFalse();

        signal();

        assertThat(thread.result()).isTrue();
        assertThat(await(Duration.ZERO)).isFalse();
    }

    @Test
    void aTimedWaitGivesUpNoSoonerThanItsTimeThoughItIsUnparked() throws Exception {
        long start = System.nanoTime();
        LockSupport.unpark(Thread.currentThread());

        assertThat(await(BRIEF)).isFalse();

        assertThat(System.nanoTime() - start).isGreaterThanOrEqualTo(BRIEF.toNanos());
    }

    @Test
    void aWaitThatHasGivenUpTakesNoLaterSignal() throws Exception {
        for (Duration patience : List.of(BRIEF, Duration.ZERO, Duration.ofSeconds(Long.MIN_VALUE))) {
            assertThat(await(patience)).isFalse();
            signal();
            assertThat(await(patience)).isTrue();
        }
    }

    @Test
    void aPatienceTooLongToCountInNanosecondsStillWaits() throws Exception {
        Caller<Boolean> thread = Caller.blockedIn(() -> await(ChronoUnit.FOREVER.getDuration()));

        signal();

        assertThat(thread.result()).isTrue();
    }

    @Test
    void anInterruptedWaitThrowsAndTakesNoLaterSignal() throws Exception {
        for (Callable<Boolean> wait : List.<Callable<Boolean>>of(this::await, () -> await(Duration.ofHours(1)))) {
            Caller<Boolean> thread = Caller.blockedIn(wait);

            thread.interrupt();

            assertThat(thread.failure()).isInstanceOf(InterruptedException.class);
            signal();
            assertThat(await(Duration.ZERO)).isTrue();
        }
    }

    @Test
    void aThreadThatIsAlreadyInterruptedLeavesTheSignalThatIsThere() throws Exception {
        signal();
        Thread.currentThread().interrupt();

        assertThatThrownBy(this::await).isInstanceOf(InterruptedException.class);

        assertThat(Thread.interrupted()).isFalse();
        assertThat(await(Duration.ZERO)).isTrue();
    }

    private void signal() {
        if (isEvent) {
            event.set();
        } else {
            permits.release();
        }
    }

    private boolean await() throws InterruptedException {
        if (isEvent) {
            event.await();
        } else {
            permits.acquire();
        }
        return true;
    }

    private boolean await(Duration patience) throws InterruptedException {
        return isEvent ? event.await(patience) : permits.tryAcquire(patience);
    }
}
