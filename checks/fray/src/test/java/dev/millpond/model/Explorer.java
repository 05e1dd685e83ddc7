package dev.millpond.model;

import java.io.OutputStream;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import kotlin.Unit;
import org.pastalab.fray.core.observers.TimelineCoverageType;
import org.pastalab.fray.core.randomness.ControlledRandom;
import org.pastalab.fray.core.randomness.RandomnessProvider;
import org.pastalab.fray.core.scheduler.POSScheduler;
import org.pastalab.fray.junit.plain.FrayInTestLauncher;

/**
 * Runs a scenario under many thread schedules, which Fray draws from a seed.
 *
 * <p>{@code -Dfray.schedules=N} and {@code -Dfray.seed=N} search further than the build does.
 */
public final class Explorer {
    private static final int SCHEDULES = Integer.getInteger("fray.schedules", 1000);
    private static final long SEED = Long.getLong("fray.seed", 1);

    private Explorer() {}

    /**
     * The scenario must end every thread that it starts: Fray reports a thread left waiting as a deadlock.
     *
     * @param cost how many schedules one run counts as, so that each scenario takes about as long
     */
    public static void explore(int cost, Action scenario) {
        Random seeds = new Random(SEED);
        RandomnessProvider choices =
                () -> new ControlledRandom(new ArrayList<>(), new ArrayList<>(), new Random(seeds.nextLong()));
        AtomicInteger schedule = new AtomicInteger();
        PrintStream console = System.out;
        // Fray's progress report clears the terminal.
        System.setOut(new PrintStream(OutputStream.nullOutputStream()));
        try {
            FrayInTestLauncher.INSTANCE.launchFray(
                    () -> {
                        schedule.incrementAndGet();
                        scenario.runUnchecked();
                    },
                    new POSScheduler(choices.getRandomness()),
                    choices,
                    Math.max(1, SCHEDULES / cost),
                    Integer.MAX_VALUE,
                    false,
                    TimelineCoverageType.NONE,
                    configuration -> Unit.INSTANCE);
        } catch (Throwable failure) {
            String reason = failure.toString().replaceAll("\\s+", " ");
            throw new AssertionError("Schedule " + schedule + " of seed " + SEED + " failed: " + reason, failure);
        } finally {
            System.setOut(console);
        }
    }
}
