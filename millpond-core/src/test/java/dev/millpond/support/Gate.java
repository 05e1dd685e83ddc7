package dev.millpond.support;

import static dev.millpond.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;

/** Holds tasks until the test lets them go, and records what happened to them meanwhile. */
public final class Gate {
    private final CountDownLatch opened = new CountDownLatch(1);
    private final AtomicInteger arrivals = new AtomicInteger();
    private final AtomicInteger interrupts = new AtomicInteger();

    Gate() {}

    /** Returns once the gate is open or the thread is interrupted. */
    public void hold() {
        arrivals.incrementAndGet();
        awaitOpening();
    }

    /** Returns only once the gate is open. Interrupts are counted all the same. */
    public void holdThroughInterrupts() {
        arrivals.incrementAndGet();
        boolean open;
        do {
            open = awaitOpening();
        } while (!open);
    }

    public void open() {
        opened.countDown();
    }

    public int arrivals() {
        return arrivals.get();
    }

    public int interrupts() {
        return interrupts.get();
    }

    public void awaitArrivals(int count) {
        eventually(() -> assertThat(arrivals()).as("arrivals at the gate").isGreaterThanOrEqualTo(count));
    }

    public void awaitInterrupts(int count) {
        eventually(() -> assertThat(interrupts()).as("interrupts at the gate").isGreaterThanOrEqualTo(count));
    }

    private boolean awaitOpening() {
        try {
            opened.await();
            return true;
        } catch (InterruptedException e) {
            interrupts.incrementAndGet();
            return false;
        }
    }
}
