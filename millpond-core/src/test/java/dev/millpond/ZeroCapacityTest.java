package dev.millpond;

import static dev.millpond.support.Eventually.awaitZero;
import static dev.millpond.support.Tasks.NOTHING;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millpond.support.Caller;
import dev.millpond.support.Gate;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.RejectedExecutionException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ZeroCapacityTest extends GroupContract {

    @BeforeEach
    void allowNoQueue() {
        group.setCapacity(0);
    }

    @Test
    void asManyAreAcceptedAsCanStart() {
        Gate gate = gate();
        long accepted =
                IntStream.range(0, 10).filter(i -> group.offer(gate::hold)).count();

        assertThat(accepted).isEqualTo(subject.parallelism());
        gate.awaitArrivals(subject.parallelism());
        assertThatThrownBy(() -> group.execute(NOTHING)).isInstanceOf(RejectedExecutionException.class);
    }

    @Test
    void aSubmitterCanWaitUntilItsTaskCanStart() throws Exception {
        Gate gate = saturate();
        assertThat(group.offer(NOTHING, ofMillis(1))).isFalse();
        Caller<Job<String>> submitter = Caller.blockedIn(group.task(() -> "result")::put);
        assertThat(group.snapshot().pending()).isZero();

        gate.open();
        assertThat(submitter.result().get()).isEqualTo("result");
    }

    @Test
    void nothingCanStartWhileItIsPaused() throws Exception {
        group.pause();
        assertThat(group.offer(NOTHING)).isFalse();
        Caller<Job<String>> submitter = Caller.blockedIn(group.task(() -> "result")::put);

        group.resume();
        assertThat(submitter.result().get()).isEqualTo("result");
    }

    @Test
    void manyHandOversInARowAllGetThrough() throws Exception {
        var runs = new CountDownLatch(500);
        for (int i = 0; i < 500; i++) {
            group.put(runs::countDown);
        }
        awaitZero(runs);
    }
}
