package dev.millpond.examples.sizing;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntSupplier;

/** Samples a run from a thread of its own, so that a sample never queues behind the work that it measures. */
final class Recorder implements AutoCloseable {
    private static final long PAUSE_MILLIS = 25;

    private final ScheduledExecutorService sampler = Executors.newSingleThreadScheduledExecutor();
    private final IntSupplier liveThreads;
    private final AtomicInteger busy = new AtomicInteger();
    private final AtomicLong finished = new AtomicLong();
    private final List<Timeline.Point> points = new ArrayList<>();
    private final List<Timeline.Span> spans = new ArrayList<>();
    private final long origin = System.nanoTime();
    private double phaseStart;
    private boolean closed;

    Recorder(IntSupplier liveThreads) {
        this.liveThreads = liveThreads;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Closing ends it.
    void start() {
        sample();
        sampler.scheduleWithFixedDelay(this::sample, PAUSE_MILLIS, PAUSE_MILLIS, TimeUnit.MILLISECONDS);
    }

    /** Counts the task as busy while it runs, and as finished only if it returns. */
    <T> Callable<T> watch(Callable<T> task) {
        return () -> {
            busy.incrementAndGet();
            try {
                T result = task.call();
                finished.incrementAndGet();
                return result;
            } finally {
                busy.decrementAndGet();
            }
        };
    }

    synchronized void endPhase(String name) {
        double now = seconds();
        spans.add(new Timeline.Span(name, phaseStart, now));
        phaseStart = now;
    }

    /** Takes the last sample. */
    @Override
    public synchronized void close() {
        sample();
        closed = true;
        sampler.shutdown();
    }

    synchronized Timeline timeline() {
        return new Timeline(List.copyOf(points), List.copyOf(spans));
    }

    private synchronized void sample() {
        if (!closed) {
            points.add(new Timeline.Point(seconds(), busy.get(), liveThreads.getAsInt(), finished.get()));
        }
    }

    private double seconds() {
        return (System.nanoTime() - origin) / 1e9;
    }
}
