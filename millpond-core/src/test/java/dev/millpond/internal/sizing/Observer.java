package dev.millpond.internal.sizing;

import static dev.millpond.internal.sizing.Machine.MS;

import java.util.Collection;
import java.util.IdentityHashMap;

/** Takes samples of simulated workers, with the two mistakes that a look at real threads makes. */
final class Observer {
    /** A woken thread that has had this much processor time has surely been scheduled. */
    private static final long SLICE_NANOS = MS;

    /** The part of all samples in which a worker that only computes is caught in some brief wait. */
    private static final double GLITCHES = 0.02;

    private final Machine machine;
    private long lastNanos;
    private long lastFinished;
    private boolean glitched;

    Observer(Machine machine) {
        this.machine = machine;
    }

    Sample sample(Collection<Worker> workers, long finished, boolean workWaits) {
        long now = machine.now();
        glitched = !glitched && machine.random.nextDouble() < GLITCHES;
        boolean glitch = glitched;
        int running = 0;
        int longRunning = 0;
        int blocked = 0;
        int stuck = 0;
        int stayed = 0;
        IdentityHashMap<Object, Line> lines = new IdentityHashMap<>();
        for (Worker worker : workers) {
            boolean seenBefore = worker.firstSeen != Worker.NEVER;
            if (!seenBefore) {
                worker.firstSeen = now;
            }
            long age = now - worker.firstSeen;
            boolean waits = worker.blocked || awaitsProcessor(worker);
            if (!waits) {
                worker.seenBlockedSince = Worker.NEVER;
            } else if (worker.seenBlockedSince == Worker.NEVER) {
                worker.seenBlockedSince = now;
            } else if (now - worker.seenBlockedSince >= Sample.STUCK_NANOS) {
                stuck++;
                continue;
            }
            if (waits) {
                blocked++;
                if (worker.blocker != null) {
                    lines.computeIfAbsent(worker.blocker, blocker -> new Line()).add(seenBefore);
                }
            } else if (glitch) {
                glitch = false;
                blocked++;
            } else {
                running++;
                longRunning += age >= Sample.LONG_NANOS ? 1 : 0;
            }
            stayed += seenBefore ? 1 : 0;
        }
        Line longest = lines.values().stream().reduce(new Line(), Line::longer);
        Sample sample = new Sample(
                now - lastNanos,
                finished - lastFinished,
                workWaits,
                running,
                longRunning,
                blocked,
                stuck,
                longest.length,
                stayed - longest.stayed);
        lastNanos = now;
        lastFinished = finished;
        return sample;
    }

    /** A woken thread looks blocked until it first gets a processor. */
    private boolean awaitsProcessor(Worker worker) {
        return worker.servedAtWaking != Worker.NEVER
                && machine.served() - worker.servedAtWaking < SLICE_NANOS
                && machine.random.nextDouble() >= machine.share();
    }

    /** The workers that wait for one thing. */
    private static final class Line {
        int length;
        int stayed;

        void add(boolean seenBefore) {
            length++;
            stayed += seenBefore ? 1 : 0;
        }

        Line longer(Line other) {
            return other.length > length || (other.length == length && other.stayed > stayed) ? other : this;
        }
    }
}
