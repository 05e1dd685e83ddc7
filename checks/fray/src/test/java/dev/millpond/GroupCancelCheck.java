package dev.millpond;

import static dev.millpond.model.Threads.dawdle;
import static dev.millpond.model.Threads.race;
import static dev.millpond.model.Threads.settle;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A cancel that races with a start says what really happened, and the next task neither overlaps nor is stranded. */
class GroupCancelCheck {
    @ParameterizedTest
    @EnumSource
    void cancelAgainstStartAndSubmit(Setting setting) {
        setting.explore((rig, group) -> {
            CountDownLatch gate = new CountDownLatch(1);
            Probe task = new Probe(gate);
            Probe next = new Probe();
            long id = group.post(task);
            AtomicReference<Cancellation> answer = new AtomicReference<>();
            race(() -> group.execute(next), () -> {
                dawdle();
                answer.set(group.cancel(id));
            });
            settle();
            assertThat(answer).hasValue(task.runs() == 0 ? Cancellation.CANCELLED : Cancellation.RUNNING);
            assertThat(task.runs() + next.runs()).as("starts, with one place").isOne();

            gate.countDown();
            rig.assertStarted(next);
            assertThat(task.wasInterrupted()).as("interrupted").isFalse();
        });
    }

    @ParameterizedTest
    @EnumSource
    void cancelAndWaitAgainstStartAndShutdown(Setting setting) {
        setting.explore((rig, group) -> {
            Probe task = new Probe();
            Job<?> job = group.submit(task);
            AtomicInteger runsThen = new AtomicInteger();
            race(group::shutdown, () -> {
                dawdle();
                boolean cancelled = job.cancelAndWait() == Cancellation.CANCELLED;
                runsThen.set(task.runs());
                assertThat(runsThen).as("starts").hasValue(cancelled ? 0 : 1);
            });
            settle();
            assertThat(task.runs()).as("starts in the end").isEqualTo(runsThen.get());
            assertThat(group.isTerminated()).as("terminated").isTrue();
        });
    }
}
