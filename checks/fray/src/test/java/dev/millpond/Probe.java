package dev.millpond;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;

/** A task that records what happened to it, and may hold its worker until a gate opens. */
final class Probe implements Runnable {
    private final CountDownLatch gate;
    private final CountDownLatch started = new CountDownLatch(1);
    private final AtomicInteger runs = new AtomicInteger();
    private volatile boolean interrupted;

    /** Makes one that returns at once. */
    Probe() {
        this(new CountDownLatch(0));
    }

    Probe(CountDownLatch gate) {
        this.gate = gate;
    }

    @Override
    public void run() {
        runs.incrementAndGet();
        started.countDown();
        try {
            gate.await();
        } catch (InterruptedException e) {
            interrupted = true;
        }
    }

    int runs() {
        return runs.get();
    }

    boolean wasInterrupted() {
        return interrupted;
    }

    void awaitStart() throws InterruptedException {
        started.await();
    }
}
