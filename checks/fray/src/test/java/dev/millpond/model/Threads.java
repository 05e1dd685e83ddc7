package dev.millpond.model;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Control over the threads of a scenario. */
public final class Threads {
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

    /** Waits until no other thread can take a step. Fray ends a timed wait at that moment, and at no other. */
    public static void settle() throws InterruptedException {
        new CountDownLatch(1).await(1, TimeUnit.DAYS);
    }
}
