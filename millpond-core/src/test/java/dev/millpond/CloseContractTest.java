package dev.millpond;

import static dev.millpond.support.Eventually.eventually;
import static dev.millpond.support.Tasks.NOTHING;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.millpond.support.Caller;
import dev.millpond.support.Gate;
import java.util.concurrent.Future;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The JDK's executors have {@code close} from Java 19 on. Millpond's has it on 17 too. */
class CloseContractTest extends ExecutorContract {

    @BeforeEach
    void needsClose() {
        assumeTrue(executor instanceof AutoCloseable);
    }

    @Test
    void closeWaitsForRunningPendingAndDelayedTasks() throws Exception {
        Gate gate = saturate();
        Future<String> pending = executor.submit(() -> "pending");
        Future<String> delayed = executor.schedule(() -> "delayed", 20, MILLISECONDS);
        Future<?> periodic = executor.scheduleAtFixedRate(NOTHING, 1, 1, HOURS);
        Caller<Boolean> closer = Caller.blockedIn(this::closeAndTellIfInterrupted);
        eventually(() -> assertThat(executor.isShutdown()).isTrue());
        assertThat(closer.isDone()).isFalse();

        gate.open();
        assertThat(closer.result()).isFalse();
        assertThat(executor.isTerminated()).isTrue();
        assertThat(pending.get(0, SECONDS)).isEqualTo("pending");
        assertThat(delayed.get(0, SECONDS)).isEqualTo("delayed");
        assertThat(periodic).isCancelled();
        assertThat(gate.interrupts()).isZero();
    }

    @Test
    void closingTwiceIsHarmless() throws Exception {
        assertThat(closeAndTellIfInterrupted()).isFalse();
        assertThat(closeAndTellIfInterrupted()).isFalse();
        assertThat(executor.isTerminated()).isTrue();
    }

    @Test
    void anInterruptedCloseStopsTheTasksKeepsWaitingAndRestoresTheInterrupt() throws Exception {
        log.expectRecords();
        Gate gate = gate();
        executor.execute(gate::holdThroughInterrupts);
        gate.awaitArrivals(1);
        executor.schedule(NOTHING, 1, HOURS);
        Caller<Boolean> closer = Caller.blockedIn(this::closeAndTellIfInterrupted);

        closer.interrupt();
        gate.awaitInterrupts(1);
        assertThat(closer.isDone()).isFalse();
        gate.open();
        assertThat(closer.result()).isTrue();
        assertThat(executor.isTerminated()).isTrue();
    }

    private boolean closeAndTellIfInterrupted() throws Exception {
        ((AutoCloseable) executor).close();
        return Thread.interrupted();
    }
}
