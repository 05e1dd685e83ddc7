package dev.millpond;

import static dev.millpond.model.Threads.dawdle;
import static dev.millpond.model.Threads.race;
import static dev.millpond.model.Threads.settle;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A time limit that races with a start, a return, a cancel or a close ends its task once, and harms no other. */
class GroupExpiryCheck {
    private static final Duration LIMIT = ofSeconds(1);

    @ParameterizedTest
    @EnumSource
    void aLimitOnWaitingAgainstStartAndSubmit(Setting setting) {
        setting.explore((rig, group) -> {
            Probe task = new Probe();
            Probe next = new Probe();
            group.pause();
            Job<?> job = group.task(task).maxQueueWait(LIMIT).submit();
            settle();
            race(() -> rig.clock.advance(LIMIT), group::resume, () -> group.execute(next));
            rig.assertStarted(next);
            assertThat(task.runs()).as("starts").isEqualTo(timedOut(job) ? 0 : 1);
        });
    }

    @ParameterizedTest
    @EnumSource
    void aLimitOnWaitingAgainstCancelAndClose(Setting setting) {
        setting.explore((rig, group) -> {
            Probe task = new Probe();
            group.pause();
            Job<?> job = group.task(task).maxQueueWait(LIMIT).submit();
            settle();
            AtomicInteger endings = new AtomicInteger();
            rig.clock.advance(LIMIT);
            dawdle();
            race(
                    () -> endings.addAndGet(job.tryCancel() == Cancellation.CANCELLED ? 1 : 0),
                    () -> endings.addAndGet(group.discardAndClose().discarded().size()));
            settle();
            assertThat(endings.get() + (timedOut(job) ? 1 : 0)).as("endings").isOne();
            assertThat(task.runs()).as("starts").isZero();
        });
    }

    @ParameterizedTest
    @EnumSource
    void aLimitOnRunningAgainstTheReturn(Setting setting) {
        setting.explore((rig, group) -> {
            CountDownLatch first = new CountDownLatch(1);
            CountDownLatch second = new CountDownLatch(1);
            Probe task = new Probe(first);
            Probe next = new Probe(second);
            Job<?> job = group.task(task).maxRunTime(LIMIT).submit();
            group.execute(next);
            rig.assertStarted(task);
            race(() -> rig.clock.advance(LIMIT), () -> {
                dawdle();
                first.countDown();
            });
            rig.assertStarted(next);
            assertThat(next.wasInterrupted())
                    .as("the next task was interrupted")
                    .isFalse();
            assertThat(group.snapshot().expired()).as("counted as expired").isEqualTo(timedOut(job) ? 1 : 0);
            second.countDown();
        });
    }

    private static boolean timedOut(Job<?> job) {
        assertThat(job.isDone()).as("the job has ended").isTrue();
        return catchThrowable(job::get) instanceof ExecutionException failure
                && failure.getCause() instanceof TimeoutException;
    }
}
