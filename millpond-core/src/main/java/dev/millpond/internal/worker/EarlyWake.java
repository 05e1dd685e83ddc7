package dev.millpond.internal.worker;

/**
 * Makes a sleep end on time. A park overshoots by tens of microseconds, so the sleeper wakes that much early and spins
 * for the rest. The overshoot is learnt as it goes, and the spinning is held to a small share of one processor.
 *
 * <p>It passes from one keeper to the next. Should two overlap, the fields race, which can only mistime a spin.
 */
final class EarlyWake {
    private static final int LONGEST_LEAD_NANOS = 250_000;
    private static final int STEP_NANOS = 500;

    /** Stepping up this much more than down settles where nine parks in ten end within the lead. */
    private static final int STEPS_UP = 9;

    /** At most one part in this many of the time that passes is spent spinning. */
    private static final int SHARE = 20;

    private static final int MOST_CREDIT_NANOS = 5_000_000;

    private final Clock clock;
    private final boolean enabled;
    private int lead = 80_000;
    private int credit = MOST_CREDIT_NANOS;
    private long lastSleep;

    EarlyWake(Tuning tuning) {
        this.clock = tuning.clock();
        this.enabled = tuning.processors() > 1 && clock == Clock.SYSTEM;
    }

    void sleep(Sleeper sleeper, long now, long time) {
        credit = (int) Math.min(credit + (now - lastSleep) / SHARE, MOST_CREDIT_NANOS);
        lastSleep = now;
        if (!enabled || credit <= 0) {
            sleeper.sleep(time, 0);
            return;
        }
        int usedLead = lead;
        long woke = sleeper.sleep(time, usedLead);
        long planned = sleeper.alarm() - usedLead;
        if (planned > now) {
            int step = woke - planned > usedLead ? STEPS_UP * STEP_NANOS : -STEP_NANOS;
            lead = Math.max(0, Math.min(usedLead + step, LONGEST_LEAD_NANOS));
        }
        long spunUntil = woke;
        while (spunUntil < sleeper.alarm()) {
            Thread.onSpinWait();
            spunUntil = clock.now();
        }
        credit -= (int) Math.min(spunUntil - woke, usedLead);
    }
}
