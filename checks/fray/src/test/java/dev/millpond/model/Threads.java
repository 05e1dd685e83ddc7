package dev.millpond.model;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Control over the threads of a scenario. */
public final class Threads {
    private static final int LONGEST_DAWDLE = 64;
    private static int dawdles;

    private Threads() {}

    /** Runs each action on a thread of its own, and waits for them all. */
    public static void race(Action... actions) throws InterruptedException {
        List<Thread> threads = new ArrayList<>();
        for (Action action : actions) {
            Thread thread = new Thread(action::runUnchecked);
            threads.add(thread);
            thread.start();
        }
        for (Thread thread : threads) {
            thread.join();
        }
    }

    /**
     * Takes some idle steps, a different number each time. Fray seldom holds a thread back for long, so without this a
     * short call would nearly always be over before another thread is far along a long path.
     */
    public static void dawdle() {
        for (int steps = dawdles++ % LONGEST_DAWDLE; steps > 0; steps--) {
            SwitchPoints.reach();
        }
    }

    /** Waits until no other thread can take a step. Fray ends a timed wait at that moment, and at no other. */
    public static void settle() throws InterruptedException {
        new CountDownLatch(1).await(1, TimeUnit.DAYS);
    }
}
