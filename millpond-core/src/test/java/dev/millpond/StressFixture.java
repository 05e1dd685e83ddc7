package dev.millpond;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.millpond.support.Caller;
import dev.millpond.support.Fixture;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CyclicBarrier;

/** Runs rounds of a race. Round n has the same seed every time; a slow machine just gets through fewer rounds. */
abstract class StressFixture extends Fixture {
    private static final long BUDGET_NANOS = MILLISECONDS.toNanos(700);

    interface Round {
        void run(SplittableRandom random) throws Exception;
    }

    static void repeat(Round round) {
        long start = System.nanoTime();
        int seed = 0;
        do {
            try {
                round.run(new SplittableRandom(seed));
            } catch (Exception | AssertionError e) {
                throw new AssertionError("The round with seed " + seed + " failed", e);
            }
            seed++;
        } while (System.nanoTime() - start < BUDGET_NANOS);
    }

    /** Starts the threads together, each with its own share of the randomness, and waits for them all. */
    static void onThreads(int count, SplittableRandom random, Round body) throws Exception {
        var start = new CyclicBarrier(count);
        List<Caller<?>> callers = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            SplittableRandom share = random.split();
            callers.add(Caller.start(() -> {
                start.await();
                body.run(share);
                return null;
            }));
        }
        for (Caller<?> caller : callers) {
            caller.result();
        }
    }

    /** Lets time pass in finer steps than a sleep can, to move one side of a race against the other. */
    static void spin(long nanos) {
        long start = System.nanoTime();
        while (System.nanoTime() - start < nanos) {
            Thread.onSpinWait();
        }
    }
}
