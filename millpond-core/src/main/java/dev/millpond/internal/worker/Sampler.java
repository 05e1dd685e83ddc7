package dev.millpond.internal.worker;

import static dev.millpond.internal.timer.TimerNode.NEVER;

import dev.millpond.internal.queue.Ranking;
import dev.millpond.internal.sizing.Sample;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;

/** Looks at every worker and sums up what it sees in a {@link Sample}. The workers do nothing for it but count. */
final class Sampler {
    /** A sample that is later than this met a pause of the whole process, in which nobody was blocked or slow. */
    private static final long LATEST_NANOS = 3_000_000;

    /** The blocked workers that wait for one thing. */
    private static final class Crowd {
        int size;
        int lingering;
    }

    private final Engine engine;
    private final NativeCalls nativeCalls;
    private final List<Observer> observers = new ArrayList<>();
    private long lastSampleAt;

    /** How many workers the last sample found in a long computation, by priority. */
    final int[] longByRank = new int[Ranking.RANKS];

    Sampler(Engine engine) {
        this.engine = engine;
        this.nativeCalls = new NativeCalls(engine);
    }

    /** Takes the sample that was planned for the given time, or for {@code NEVER}. */
    Sample sample(long now, long plannedAt) {
        long elapsed = now - lastSampleAt;
        long nanos = plannedAt == NEVER ? elapsed : Math.min(elapsed, plannedAt - lastSampleAt + LATEST_NANOS);
        lastSampleAt = now;
        nativeCalls.startSample();
        Arrays.fill(longByRank, 0);

        long finished = 0;
        int running = 0;
        int longRunning = 0;
        int blocked = 0;
        int stuck = 0;
        int lingering = 0;
        var crowds = new IdentityHashMap<Object, Crowd>();
        Crowd largest = new Crowd();
        for (Tally tally : engine.totals.tallies()) {
            if (tally.number == observers.size()) {
                observers.add(new Observer(tally, nativeCalls));
            }
            Observer observer = observers.get(tally.number);
            Observer.Activity activity = observer.look(nanos);
            finished += observer.finished();
            switch (activity) {
                case NONE -> {}
                case STUCK -> stuck++;
                case RUNNING -> {
                    running++;
                    if (observer.nanosInCallback() >= Sample.LONG_NANOS) {
                        longRunning++;
                        longByRank[observer.rank()]++;
                    }
                    lingering += observer.nanosInCallback() > 0 ? 1 : 0;
                }
                case BLOCKED -> {
                    blocked++;
                    int lingers = observer.nanosInCallback() > 0 ? 1 : 0;
                    lingering += lingers;
                    Object blocker = observer.blocker();
                    if (blocker != null) {
                        Crowd crowd = crowds.computeIfAbsent(blocker, key -> new Crowd());
                        crowd.lingering += lingers;
                        largest = ++crowd.size > largest.size ? crowd : largest;
                    }
                }
            }
        }

        // If the supervisor was only late, the workers went on, and their rate must not be overstated.
        long finishedInTime = nanos == elapsed ? finished : (long) Math.ceil((double) finished * nanos / elapsed);
        return new Sample(
                nanos,
                finishedInTime,
                engine.backlog.hasWork(),
                running,
                longRunning,
                blocked,
                stuck,
                largest.size,
                lingering - largest.lingering);
    }
}
