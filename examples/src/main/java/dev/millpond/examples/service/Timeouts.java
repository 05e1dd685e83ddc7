package dev.millpond.examples.service;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.millpond.Job;
import dev.millpond.Pool;
import java.time.Duration;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import org.HdrHistogram.ConcurrentHistogram;
import org.HdrHistogram.Histogram;

/** Races answers against timers on the pool. No thread waits for either. */
final class Timeouts {
    final LongAdder armed = new LongAdder();
    final LongAdder cancelled = new LongAdder();
    final LongAdder fired = new LongAdder();
    final LongAdder early = new LongAdder();
    final Histogram latenessNanos = new ConcurrentHistogram(3);

    private final Pool pool;
    private final long limitNanos;

    Timeouts(Pool pool, Duration limit) {
        this.pool = pool;
        this.limitNanos = limit.toNanos();
    }

    /** Calls exactly one of the two callbacks: {@code onAnswer} if the answer comes in time, or else {@code onTimeout}. */
    <T> void race(CompletionStage<T> answer, Consumer<T> onAnswer, Runnable onTimeout) {
        // As in the JDK, cancel succeeds even on a task that has started, so its result cannot pick the winner.
        AtomicBoolean decided = new AtomicBoolean();
        long due = System.nanoTime() + limitNanos;
        Runnable expire = () -> {
            recordLateness(System.nanoTime() - due);
            if (decided.compareAndSet(false, true)) {
                fired.increment();
                onTimeout.run();
            }
        };
        Job<?> timer = pool.schedule(expire, limitNanos, NANOSECONDS);
        armed.increment();

        answer.thenAccept(value -> {
            if (decided.compareAndSet(false, true)) {
                // Cancel fails only if the timer has just fired, lost the race and finished.
                (timer.cancel(false) ? cancelled : fired).increment();
                onAnswer.accept(value);
            }
        });
    }

    private void recordLateness(long nanos) {
        if (nanos < 0) {
            early.increment();
        } else {
            latenessNanos.recordValue(nanos);
        }
    }
}
