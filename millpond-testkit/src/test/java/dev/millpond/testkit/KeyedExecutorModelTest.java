package dev.millpond.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millpond.Group;
import dev.millpond.Job;
import dev.millpond.Pool;
import dev.millpond.keyed.KeyedExecutor;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Random histories, checked after each step against a model in which each key is a queue and a time. */
class KeyedExecutorModelTest extends ClockFixture {
    private static final int KEYS = 4;
    private static final int CAPACITY = 7;
    private static final int CAPACITY_PER_KEY = 3;
    private static final int STEPS = 150;

    /** The stage is null for a task that ends when it returns. */
    private record Task(int id, Job<?> job, CompletableFuture<String> stage) {}

    private static final class Key {
        final Deque<Task> waiting = new ArrayDeque<>();
        final List<String> expectedStarts = new ArrayList<>();
        final List<String> starts = new CopyOnWriteArrayList<>();
        Task running;
        long freeAt;
    }

    private final List<Key> keys = Stream.generate(Key::new).limit(KEYS).toList();
    private final List<Job<?>> cancelled = new ArrayList<>();
    private final List<Job<?>> ended = new ArrayList<>();
    private final List<CompletableFuture<String>> stages = new ArrayList<>();
    private final Pool pool = onClock(2);
    private final Group group = pool.group("model").build();
    private KeyedExecutor<Key> executor;
    private long gap;
    private long now;
    private boolean isPaused;
    private boolean isClosed;

    @ParameterizedTest(name = "seed {0}, a gap of {1} ms")
    @CsvSource({"1,0", "2,0", "3,1", "4,5", "5,5", "6,20"})
    void tasksStartWhenTheModelSays(long seed, long gapMillis) throws Exception {
        gap = gapMillis;
        executor = KeyedExecutor.in(group)
                .capacity(CAPACITY)
                .capacityPerKey(CAPACITY_PER_KEY)
                .gap(Duration.ofMillis(gap))
                .build();
        var random = new Random(seed);
        try {
            for (int step = 0; step < STEPS; step++) {
                if (step == STEPS * 9 / 10) {
                    executor.close();
                    isClosed = true;
                }
                act(random, step);
                advance(random.nextInt(3) == 0 ? random.nextInt(8) : 0);
                check("step " + step);
            }
        } finally {
            stages.forEach(stage -> stage.complete("the end"));
        }
        group.resume();
        clock.advance(LIMIT);
        pool.drain();
        KeyedExecutorFixture.assertBalanced(group.snapshot());
        KeyedExecutorFixture.assertBalanced(pool.snapshot());
    }

    private void act(Random random, int id) {
        Key key = keys.get(random.nextInt(KEYS));
        int choice = random.nextInt(100);
        if (choice < 60) {
            submit(key, id, random.nextBoolean());
        } else if (choice < 80) {
            endStage(key, random.nextBoolean());
        } else if (choice < 90 && !key.waiting.isEmpty()) {
            Task task = List.copyOf(key.waiting).get(random.nextInt(key.waiting.size()));
            assertThat(task.job.cancel(random.nextBoolean())).isTrue();
            key.waiting.remove(task);
            cancelled.add(task.job);
        } else if (choice >= 98) {
            assertThat(executor.discardPending()).isEqualTo(pending());
            for (Key each : keys) {
                each.waiting.forEach(task -> cancelled.add(task.job));
                each.waiting.clear();
            }
        } else if (isPaused) {
            group.resume();
            isPaused = false;
        } else if (choice >= 94) {
            group.pause();
            isPaused = true;
        }
    }

    private void submit(Key key, int id, boolean isAsync) {
        CompletableFuture<String> stage = isAsync ? new CompletableFuture<>() : null;
        Callable<CompletableFuture<String>> task = () -> {
            key.starts.add(id + " at " + clock.elapsed().toMillis());
            return stage;
        };
        Supplier<Job<?>> submission = () -> isAsync ? executor.submitAsync(key, task) : executor.submit(key, task);
        if (isClosed) {
            assertThatIllegalStateException().isThrownBy(submission::get);
        } else if (pending() == CAPACITY || key.waiting.size() == CAPACITY_PER_KEY) {
            assertThatThrownBy(submission::get).isInstanceOf(RejectedExecutionException.class);
        } else {
            key.waiting.add(new Task(id, submission.get(), stage));
            if (isAsync) {
                stages.add(stage);
            }
        }
    }

    private void endStage(Key key, boolean fails) {
        if (key.running == null) {
            return;
        }
        if (fails) {
            key.running.stage.completeExceptionally(new IOException("reset"));
        } else {
            key.running.stage.complete("reply");
        }
        end(key, now);
    }

    private void end(Key key, long time) {
        ended.add(key.running.job);
        key.running = null;
        key.freeAt = time + gap;
    }

    private void advance(long millis) {
        clock.advance(Duration.ofMillis(millis));
        for (Key key : keys) {
            while (!isPaused && key.running == null && !key.waiting.isEmpty() && key.freeAt <= now + millis) {
                long start = Math.max(now, key.freeAt);
                key.running = key.waiting.remove();
                key.expectedStarts.add(key.running.id + " at " + start);
                if (key.running.stage == null) {
                    end(key, start);
                }
            }
        }
        now += millis;
    }

    private int pending() {
        return keys.stream().mapToInt(key -> key.waiting.size()).sum();
    }

    private void check(String step) throws InterruptedException {
        for (Key key : keys) {
            assertThat(key.starts).as(step).isEqualTo(key.expectedStarts);
            assertThat(key.running != null && key.running.job.isDone()).as(step).isFalse();
        }
        assertThat(executor.pending()).as(step).isEqualTo(pending());
        assertThat(cancelled).as(step).allMatch(Job::isCancelled);
        assertThat(ended).as(step).allMatch(job -> job.isDone() && !job.isCancelled());
        boolean isIdle = pending() == 0 && keys.stream().allMatch(key -> key.running == null);
        assertThat(executor.drain(Duration.ZERO)).as(step).isEqualTo(isIdle);
        assertThat(group.drain(Duration.ZERO)).as(step).isEqualTo(isIdle);
    }
}
