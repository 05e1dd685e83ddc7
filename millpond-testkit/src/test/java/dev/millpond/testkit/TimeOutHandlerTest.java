package dev.millpond.testkit;

import static dev.millpond.support.Tasks.NOTHING;
import static java.time.Duration.ZERO;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millpond.Group;
import dev.millpond.Job;
import dev.millpond.Pool;
import dev.millpond.support.Gate;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The handler of a time-out is work of its group, though the task itself is gone. */
class TimeOutHandlerTest extends ClockFixture {
    @ParameterizedTest(name = "in the queue: {0}")
    @ValueSource(booleans = {false, true})
    void drainsTerminationAndTheResourceWaitForIt(boolean inTheQueue) throws InterruptedException {
        Pool pool = onClock(2);
        Gate inHandler = gate();
        Group group = pool.group("group")
                .maxQueueWait(LIMIT)
                .maxRunTime(LIMIT)
                .errorHandler((task, failure) -> {
                    inHandler.holdThroughInterrupts();
                    events.add("handled");
                })
                .resource(() -> events.add("closed"))
                .build();
        if (inTheQueue) {
            group.pause();
        }
        group.post(gate()::hold);
        clock.advance(LIMIT);
        assertThat(inHandler.arrivals()).isOne();

        assertThat(group.drain(ZERO)).as("the group is drained").isFalse();
        assertThat(pool.drain(ZERO)).as("the pool is drained").isFalse();
        group.shutdown();
        clock.runDue();
        assertThat(group.isTerminated()).isFalse();
        assertThat(events).isEmpty();

        release(inHandler);
        assertThat(events).containsExactly("handled", "closed");
        assertThat(group.isTerminated()).isTrue();
        assertThat(pool.drain(ZERO)).isTrue();
    }

    @Test
    void aDrainFromTheOnlyWorkerThrowsRatherThanWaitForIt() {
        Pool pool = onClock(1);
        Group group = pool.group("group").maxQueueWait(LIMIT).build();
        Gate gate = gate();
        Job<?> drainer = pool.submit(() -> {
            group.post(NOTHING);
            gate.hold();
            group.drain();
            return null;
        });
        clock.advance(LIMIT);
        assertThat(group.snapshot().pending()).isZero();
        assertThat(failures.reported()).isEmpty();

        release(gate);

        assertThat(drainer.isDone()).isTrue();
        assertThatThrownBy(drainer::get).hasCauseInstanceOf(IllegalStateException.class);
        assertThat(failures.awaitOnly().cause()).isInstanceOf(TimeoutException.class);
    }
}
