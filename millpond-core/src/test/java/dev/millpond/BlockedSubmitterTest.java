package dev.millpond;

import static dev.millpond.support.Tasks.NOTHING;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.support.Caller;
import dev.millpond.support.Gate;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class BlockedSubmitterTest extends GroupContract {
    /** The ways to wait for room. Each says whether the task was accepted, or throws. */
    enum Wait {
        PUT,
        OFFER,
        PUT_OF_A_JOB,
        OFFER_OF_A_JOB;

        boolean give(Group group, Runnable task) throws InterruptedException {
            return switch (this) {
                case PUT -> {
                    group.put(task);
                    yield true;
                }
                case OFFER -> group.offer(task, ofHours(1));
                case PUT_OF_A_JOB -> !group.task(task).put().isCancelled();
                case OFFER_OF_A_JOB ->
                    group.task(task).offer(ChronoUnit.FOREVER.getDuration()).isPresent();
            };
        }
    }

    private final AtomicInteger runs = new AtomicInteger();
    private Gate gate;
    private Job<?> queued;

    @BeforeEach
    void fillTheGroup() {
        gate = saturate();
        group.setCapacity(1);
        queued = group.task(NOTHING).maxQueueWait(ofHours(1)).submit();
    }

    @ParameterizedTest
    @EnumSource
    void submittersResumeAsTasksStart(Wait wait) throws Exception {
        List<Caller<Boolean>> submitters = List.of(blocked(wait), blocked(wait), blocked(wait));
        assertThat(submitters).noneMatch(Caller::isDone);
        assertThat(group.snapshot().pending()).isOne();

        gate.open();
        for (Caller<Boolean> submitter : submitters) {
            assertThat(submitter.result()).isTrue();
        }
        assertRunsInTheEnd(3);
    }

    @Test
    void aCancelAnExpiryADiscardAndAHigherCapacityEachLetASubmitterIn() throws Exception {
        Caller<Job<Void>> first = Caller.blockedIn(group.task(NOTHING).maxQueueWait(ofSeconds(1))::put);
        queued.cancel(false);
        first.result();

        List<Runnable> waysToMakeRoom =
                List.of(() -> clock.advance(ofSeconds(2)), group::discardPending, () -> group.setCapacity(2));
        for (Runnable makeRoom : waysToMakeRoom) {
            Caller<Boolean> submitter = blocked(Wait.PUT);
            makeRoom.run();
            assertThat(submitter.result()).isTrue();
        }
        assertThat(group.snapshot().pending()).isEqualTo(2);
    }

    @Test
    void aSubmitterToAChildResumesWhenTheParentHasRoom() throws Exception {
        Group child = group.group("child").build();
        Caller<Boolean> submitter = Caller.blockedIn(() -> Wait.PUT.give(child, NOTHING));
        queued.cancel(false);
        assertThat(submitter.result()).isTrue();
    }

    @ParameterizedTest
    @EnumSource
    void anInterruptEndsOneWaitAndTheRoomGoesToTheNext(Wait wait) throws Exception {
        Caller<Boolean> interrupted = blocked(wait);
        Caller<Boolean> next = blocked(wait);
        interrupted.interrupt();
        assertThat(interrupted.failure()).isInstanceOf(InterruptedException.class);

        queued.cancel(false);
        assertThat(next.result()).isTrue();
        assertRunsInTheEnd(1);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void shutdownRefusesThemWhileTheGroupIsStillFull(boolean now) throws Exception {
        List<Caller<Boolean>> puts = List.of(blocked(Wait.PUT), blocked(Wait.PUT_OF_A_JOB));
        List<Caller<Boolean>> offers = List.of(blocked(Wait.OFFER), blocked(Wait.OFFER_OF_A_JOB));
        if (now) {
            group.shutdownNow();
        } else {
            group.shutdown();
        }

        assertThat(puts).map(Caller::failure).hasOnlyElementsOfType(RejectedExecutionException.class);
        for (Caller<Boolean> offer : offers) {
            assertThat(offer.result()).isFalse();
        }
        assertRunsInTheEnd(0);
    }

    @Test
    void aTimedOfferWaitsItsWholeTimeAndItsTaskNeverRuns() throws Exception {
        for (Duration time : List.of(ofSeconds(-1), Duration.ZERO, ofMillis(10))) {
            long start = System.nanoTime();
            assertThat(group.offer(runs::incrementAndGet, time)).isFalse();
            assertThat(group.task(runs::incrementAndGet).offer(time)).isEmpty();
            assertThat(ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(time.multipliedBy(2));
        }
        assertRunsInTheEnd(0);
    }

    private Caller<Boolean> blocked(Wait wait) {
        return Caller.blockedIn(() -> wait.give(group, runs::incrementAndGet));
    }

    private void assertRunsInTheEnd(int expected) throws InterruptedException {
        gate.open();
        finish(group);
        assertThat(runs).hasValue(expected);
    }
}
