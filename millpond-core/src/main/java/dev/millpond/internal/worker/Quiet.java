package dev.millpond.internal.worker;

import dev.millpond.internal.worker.Clock.Idler;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Waits until every thread of a {@link Stepper}'s pools is <i>idle</i>, which is asleep with an alarm that has not rung,
 * or blocked.
 *
 * <p><b>Invariant.</b> One look is not enough, since a thread may wake another that has been looked at and then stop. But
 * whoever does so changes the <i>mark</i>: going idle and ending are counted, and blocking takes processor time. So if two
 * looks in a row find nobody running and give the same mark, nobody was running between them.
 */
final class Quiet {
    private static final long RUNNING = -1;
    private static final long SHORTEST_PAUSE_NANOS = 20_000;
    private static final long LONGEST_PAUSE_NANOS = 1_000_000;

    /** Where the system does not show that a thread has been woken, it is given this long to get going. */
    private static final long DOUBT_MILLIS = 10;

    /** A virtual thread has no processor time to mark, so more looks must agree. */
    private static final int LOOKS_AT_VIRTUAL_THREADS = 8;

    private final List<Engine> engines;
    private final Map<Thread, Follower> followers = new ConcurrentHashMap<>();
    private final Queue<Follower> virtualThreads = new ConcurrentLinkedQueue<>();
    private final AtomicLong stops = new AtomicLong();
    private volatile long rungUntil;
    private volatile @Nullable Thread waiter;

    // The waiter's own.
    private final Yielder yielder = new Yielder();
    private long lastMark;
    private long blockedTime;
    private boolean sawVirtual;
    private boolean inDoubt;

    Quiet(List<Engine> engines, long now) {
        this.engines = engines;
        this.rungUntil = now;
    }

    /** Runs the body of a pool's thread. */
    void follow(Runnable body) {
        followers.put(Thread.currentThread(), Follower.ofCurrentThread());
        try {
            body.run();
        } finally {
            followers.remove(Thread.currentThread());
            stops.incrementAndGet();
        }
    }

    void followVirtual(Thread thread) {
        virtualThreads.add(Follower.ofVirtual(thread));
    }

    /** Holds a pool's thread until its alarm has rung. */
    void idle(Idler idler) {
        Follower follower = followers.computeIfAbsent(Thread.currentThread(), Follower::ofStranger);
        stops.incrementAndGet();
        follower.fallAsleep(idler);
        LockSupport.unpark(waiter);
        // The next step is likely to want this thread again within microseconds.
        follower.yielder.yieldUntil(() -> hasRung(idler));
        while (!hasRung(idler)) {
            Thread.interrupted();
            LockSupport.park(this);
        }
        follower.wakeUp();
    }

    /** Wakes the threads whose alarms are no later than the given time, and any that are set so from now on. */
    void ringUntil(long time) {
        rungUntil = time;
        followers.forEach((thread, follower) -> {
            Idler idler = follower.idler();
            if (idler != null && hasRung(idler)) {
                LockSupport.unpark(thread);
            }
        });
    }

    /** Returns once nothing runs. Only one thread at a time may call this. */
    void await() throws InterruptedException {
        long pause = SHORTEST_PAUSE_NANOS;
        while (true) {
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            boolean seen = seemsQuiet() || yielder.yieldUntil(this::seemsQuiet) || pause(pause);
            if (seen && staysQuiet()) {
                return;
            }
            pause = Math.min(2 * pause, LONGEST_PAUSE_NANOS);
        }
    }

    /** Parks, unless a last look finds it quiet, and returns which. A thread that goes idle says so; one that blocks cannot. */
    private boolean pause(long nanos) {
        waiter = Thread.currentThread();
        boolean quiet = seemsQuiet();
        if (!quiet) {
            LockSupport.parkNanos(this, nanos);
        }
        waiter = null;
        return quiet;
    }

    private boolean seemsQuiet() {
        lastMark = look();
        return lastMark != RUNNING;
    }

    private boolean staysQuiet() throws InterruptedException {
        if (inDoubt) {
            TimeUnit.MILLISECONDS.sleep(DOUBT_MILLIS);
            // A task that polls has run meanwhile, and yet is blocked.
            if (!seemsQuiet()) {
                return false;
            }
        }
        for (int looks = sawVirtual ? LOOKS_AT_VIRTUAL_THREADS : 1; looks > 0; looks--) {
            if (look() != lastMark) {
                return false;
            }
        }
        return true;
    }

    /** Returns the mark, or {@link #RUNNING}. */
    private long look() {
        sawVirtual = false;
        inDoubt = false;
        blockedTime = 0;
        for (Engine engine : engines) {
            for (Thread thread : engine.crew.threads()) {
                Follower follower = followers.get(thread);
                // A thread is a stranger before its body, to which a factory's may never come, and after it.
                if (!isStill(follower == null ? Follower.ofStranger(thread) : follower)) {
                    return RUNNING;
                }
            }
        }
        if (!virtualThreads.isEmpty() && virtualThreads.removeIf(Follower::hasEnded)) {
            stops.incrementAndGet();
        }
        for (Follower follower : virtualThreads) {
            // One that has ended since may have started another, or woken one that has been looked at.
            if (!isStill(follower) || follower.hasEnded()) {
                return RUNNING;
            }
        }
        return blockedTime + stops.get();
    }

    private boolean isStill(Follower follower) {
        Idler idler = follower.idler();
        if (idler != null) {
            // A thread that wakes clears its alarm, so it must still be asleep after that has been read.
            return !hasRung(idler) && follower.idler() != null;
        }
        if (!follower.isBlocked()) {
            return false;
        }
        blockedTime += follower.processorTime();
        sawVirtual |= follower.isVirtual();
        inDoubt |= follower.mayHaveBeenWoken();
        return true;
    }

    private boolean hasRung(Idler idler) {
        return idler.alarm() <= rungUntil;
    }
}
