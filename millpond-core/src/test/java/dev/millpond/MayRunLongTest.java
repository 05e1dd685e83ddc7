package dev.millpond;

import static dev.millpond.support.Tasks.NOTHING;
import static java.time.Duration.ZERO;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millpond.support.ObservedClock;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The clock stands still and the callbacks compute, so the pool can never notice a stall: only the declaration can help. */
class MayRunLongTest extends SizingFixture {
    private final Pool pool =
            build(onProcessors(1).threads(0, 3).tuning(tuning -> tuning.withClock(new ObservedClock())));
    private final BlockingQueue<Boolean> answers = new LinkedBlockingQueue<>();

    @ParameterizedTest
    @EnumSource(names = {"EXECUTED", "SUBMITTED", "POSTED", "TIME_LIMITED", "WORK_ITEM"})
    void eachCallbackIsMadeUpForUntilTheMaximumAndIsToldWhich(CallbackKind kind) throws Exception {
        for (boolean hasSpare : List.of(true, true, false)) {
            kind.start(pool, this::declareAndCompute);
            assertThat(answers.take()).isEqualTo(hasSpare);
        }
        assertThat(pool.snapshot().peakWorkers()).isEqualTo(3);
    }

    @Test
    void workThatWasWaitingBeforeTheDeclarationIsServed() throws Exception {
        var waiting = new CompletableFuture<Job<String>>();
        Runnable callback = () -> {
            waiting.complete(pool.submit(() -> "served"));
            declareAndCompute();
        };
        pool.group("reports").build().alarm(callback).arm(ZERO);
        assertThat(waiting.get().get()).isEqualTo("served");
    }

    @Test
    void aCallbackThatWasToldNoIsMadeUpForOnceThereIsRoom() throws Exception {
        pool.setThreads(0, 1);
        pool.execute(this::declareAndCompute);
        assertThat(answers.take()).isFalse();
        pool.setThreads(0, 2);
        assertThat(pool.submit(() -> "served").get()).isEqualTo("served");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theDeclarationEndsWithTheCallbackHoweverOftenItWasMade(boolean inLongRunningGroup) throws Exception {
        Group group = inLongRunningGroup ? pool.group("long").longRunning(true).build() : pool;
        CallbackKind.WORK_ITEM.ask(group, callback -> List.of(callback.mayRunLong(), callback.mayRunLong()));
        awaitIdle(pool);

        pool.execute(() -> compute(true));
        answers.take();
        Job<?> next = pool.submit(NOTHING);
        assertThatThrownBy(() -> next.get(50, MILLISECONDS)).isInstanceOf(TimeoutException.class);
    }

    @Test
    void aCallbackOnAThreadOfItsOwnTakesNoWorkerAndEarnsNone() throws Exception {
        Group pinned = pool.group("device").pinned("device-thread").build();
        pinned.execute(this::declareAndCompute);
        assertThat(answers.take()).isTrue();

        pool.execute(() -> compute(true));
        answers.take();
        Job<?> next = pool.submit(NOTHING);
        assertThatThrownBy(() -> next.get(50, MILLISECONDS)).isInstanceOf(TimeoutException.class);
    }

    private void declareAndCompute() {
        compute(pool.currentCallback().mayRunLong());
    }

    private void compute(boolean answer) {
        answers.add(answer);
        while (!Thread.currentThread().isInterrupted()) {
            Thread.onSpinWait();
        }
    }
}
