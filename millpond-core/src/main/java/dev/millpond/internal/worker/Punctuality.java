package dev.millpond.internal.worker;

/**
 * How the keeper sleeps for a timer. A park overshoots by tens of microseconds, so for sparse timers it wakes that much
 * early and spins for the rest. The overshoot is learnt as it goes, and the spinning is held to a small share of one
 * processor. Dense timers come several to a wake-up anyway, so for them it only parks, and a flood is collected in batches.
 *
 * <p>It passes from one keeper to the next. Should two overlap, the fields race, which can only mistime a wake-up by a
 * fraction of a millisecond.
 */
final class Punctuality {
    private static final int LONGEST_LEAD_NANOS = 250_000;
    private static final int STEP_NANOS = 500;

    /** Stepping up this much more than down settles where nine parks in ten end within the lead. */
    private static final int STEPS_UP = 9;

    /** At most one part in this many of the time that passes is spent spinning. */
    private static final int SHARE = 20;

    private static final int MOST_CREDIT_NANOS = 5_000_000;
    private static final int DENSE_SPACING_NANOS = 25_000;

    /** With timers closer than this, waking as often as a park allows would take a large part of the processor time. */
    private static final int FLOOD_SPACING_NANOS = 2_000;

    private static final int FLOOD_GAP_NANOS = 200_000;
    private static final int WINDOW_NANOS = 1_000_000;

    private final Clock clock;
    private final boolean realTime;
    private final boolean maySpin;
    private int lead = 80_000;
    private int credit = MOST_CREDIT_NANOS;
    private volatile long lastSleep;
    private volatile long windowStart;
    private int timersInWindow;

    /** The mean time between the timers of the last window. */
    private int spacing = Integer.MAX_VALUE;

    /** In a flood, timers are left to gather until this time. */
    private volatile long gatherUntil;

    Punctuality(Tuning tuning) {
        this.clock = tuning.clock();
        this.realTime = clock == Clock.SYSTEM;
        this.maySpin = tuning.processors() > 1;
    }

    /** Notes a collection of due timers, and whether it left any. */
    void collected(int count, long now, boolean caughtUp) {
        int timers = timersInWindow + count;
        long window = now - windowStart;
        if (window >= WINDOW_NANOS && timers > 0) {
            spacing = (int) Math.min(window / timers, Integer.MAX_VALUE);
            windowStart = now;
            timers = 0;
        }
        timersInWindow = timers;
        if (realTime && caughtUp && spacing < FLOOD_SPACING_NANOS) {
            gatherUntil = now + FLOOD_GAP_NANOS;
        }
    }

    /** Ends a wait for more timers. A fixed rate that is catching up runs once per collection, so it cannot afford one. */
    void stopGathering() {
        gatherUntil = 0;
    }

    /** Returns when to collect timers that want attention at the given time. */
    long collectAt(long attention) {
        return Math.max(attention, gatherUntil);
    }

    /** Sleeps until the given time or the sleeper's alarm, and returns the time then. */
    long sleep(Sleeper sleeper, long now, long time) {
        credit = (int) Math.min(credit + (now - lastSleep) / SHARE, MOST_CREDIT_NANOS);
        lastSleep = now;
        boolean sparse = spacing >= DENSE_SPACING_NANOS || time - now > WINDOW_NANOS;
        return realTime && maySpin && credit > 0 && sparse ? wakeEarly(sleeper, now, time) : sleeper.sleep(time, 0);
    }

    private long wakeEarly(Sleeper sleeper, long now, long time) {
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
        return spunUntil;
    }
}
