package dev.millpond.waits;

import static dev.millpond.support.Eventually.awaitTermination;
import static dev.millpond.waits.Wakeup.Cause.SIGNALLED;
import static dev.millpond.waits.Wakeup.Cause.TIMED_OUT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.support.Gate;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StageAndProcessTest extends WatchFixture {
    private final CompletableFuture<String> stage = new CompletableFuture<>();

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aStageThatFailsOrIsCancelledIsSignalledForGood(boolean cancelled) throws Exception {
        Waitable ended = Waitable.of(stage.minimalCompletionStage());
        watch.arm(ended);

        if (cancelled) {
            stage.cancel(false);
        } else {
            stage.completeExceptionally(new IOException("no reply"));
        }

        wakeups.expect(SIGNALLED);
        watch.arm(ended, Duration.ZERO);
        wakeups.expect(SIGNALLED);
    }

    @Test
    void aStageThatEndedBeforeItWasAdaptedIsSignalled() throws Exception {
        stage.complete("done");

        watch.arm(Waitable.of(stage), Duration.ZERO);

        wakeups.expect(SIGNALLED);
    }

    @Test
    void aStageIsSignalledForItsOwnDependentsInWhicheverOrderTheyRun() throws Exception {
        var ended = new AtomicReference<Waitable>();
        Runnable test = () -> watch.arm(ended.get(), Duration.ZERO);
        stage.thenRun(test);
        ended.set(Waitable.of(stage));
        stage.thenRun(test);

        stage.complete("done");

        wakeups.expect(SIGNALLED);
        wakeups.expect(SIGNALLED);
    }

    @Test
    void aJobOfTheSamePoolCanBeWaitedFor() throws Exception {
        Gate gate = gate();
        watch.arm(Waitable.of(pool.submit(gate::hold).stage()));
        assertThat(watch.isArmed()).isTrue();

        gate.open();

        wakeups.expect(SIGNALLED);
    }

    @Test
    void aWaitThatEndsEarlyLeavesTheStageAlone() throws Exception {
        endEarlyInEveryWay(Waitable.of(stage));

        assertThat(stage).isNotDone();
    }

    @Test
    void theCallbackCanReadTheExitStatus() throws Exception {
        Process process = process();
        var status = new CompletableFuture<Integer>();
        armed(group, Waitable.of(process), wakeup -> status.complete(process.exitValue()));

        process.getOutputStream().close();

        assertThat(status.get()).isEqualTo(7);
    }

    @Test
    void aProcessThatIsKilledIsSignalled() throws Exception {
        Process process = process();
        watch.arm(Waitable.of(process));

        process.destroyForcibly();

        wakeups.expect(SIGNALLED);
    }

    @Test
    void aProcessIsSignalledAsSoonAsWaitForHasReturned() throws Exception {
        Process process = process();
        Waitable adaptedBefore = Waitable.of(process);
        process.getOutputStream().close();
        process.waitFor();

        watch.arm(adaptedBefore, Duration.ZERO);
        watch.arm(Waitable.of(process), Duration.ZERO);

        wakeups.expect(SIGNALLED);
        wakeups.expect(SIGNALLED);
    }

    @Test
    void aWaitThatEndsEarlyLeavesTheProcessAlone() throws Exception {
        Process process = process();

        endEarlyInEveryWay(Waitable.of(process));

        process.getOutputStream().close();
        assertThat(process.waitFor())
                .as("the status of a process that was not killed")
                .isEqualTo(7);
    }

    private void endEarlyInEveryWay(Waitable waitable) throws InterruptedException {
        watch.arm(waitable, BRIEF);
        wakeups.expect(TIMED_OUT);
        watch.arm(waitable);
        assertThat(watch.disarm()).isTrue();
        watch.arm(waitable);
        pool.shutdownNow();
        awaitTermination(pool);
    }
}
