package dev.millpond;

import static dev.millpond.support.Eventually.eventually;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.support.Fixture;
import dev.millpond.support.Threads;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An asynchronous task holds a place, but no thread, while its stage is open. */
class AsyncThreadTest extends Fixture {
    private final CompletableFuture<String> stage = new CompletableFuture<>();
    private final AtomicInteger started = new AtomicInteger();

    @ParameterizedTest
    @CsvSource({"true, 2147483647", "true, 20", "false, 2147483647", "false, 20"})
    void asManyAsTheLimitAreInFlightOnOneThread(boolean onThePool, int limit) throws Exception {
        Group group = onThePool
                ? build(Pool.builder().threads(1, 1).limit(limit))
                : pool(1, 1).group("calls").limit(limit).build();
        for (int i = 0; i < 30; i++) {
            group.asyncTask(this::call).submit();
        }
        eventually(() -> assertThat(started).hasValue(Math.min(limit, 30)));
        GroupContract.allowStrayStarts();
        assertThat(started).hasValue(Math.min(limit, 30));

        stage.complete("done");
        finish(group);
        assertThat(started).hasValue(30);
    }

    @Test
    void theNextTaskStartsOnAWorkerEvenIfAllHaveRetired() throws Exception {
        Pool pool = build(Pool.builder().threads(0, 1).keepAlive(ofMillis(1)));
        Group loop = pool.group("loop").limit(1).build();
        loop.asyncTask(this::call).submit();
        Job<Thread> next = loop.submit(Thread::currentThread);
        eventually(() -> {
            assertThat(started).hasValue(1);
            assertThat(Threads.workersOf(pool)).isEmpty();
        });

        stage.complete("done");
        assertThat(next.get().getName()).startsWith(pool.name());
    }

    @AfterEach
    void endTheStage() {
        stage.complete("the test is over");
    }

    private CompletionStage<String> call() {
        started.incrementAndGet();
        return stage;
    }
}
