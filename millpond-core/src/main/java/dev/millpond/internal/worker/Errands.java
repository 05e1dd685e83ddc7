package dev.millpond.internal.worker;

import dev.millpond.internal.queue.Ranking;
import dev.millpond.internal.timer.TimerNode;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * User code that must run although every worker may be blocked: the stages and handlers of time-outs, and the closing of
 * resources. The reserve thread and the workers both take from one queue, so neither holds it up alone.
 *
 * <p><b>Invariant.</b> While an errand is queued, a turn is placed for it, and the reserve is on duty or being started.
 * Each gives up its flag and then looks at the queue.
 */
public final class Errands {
    /** What reports call an errand. */
    public static final String NAME = "a resource's close, or what follows from a time-out";

    /** User code, and whose it is. */
    private static final class Errand extends Turn {
        private final Runnable action;

        Errand(Owner owner, Runnable action) {
            super(owner);
            this.action = action;
            this.entry = NAME;
        }

        @Override
        public int take(Seat seat, int allowance) {
            seat.setFrame(this);
            seat.setBusy(true);
            seat.runErrand(this, action);
            seat.setBusy(false);
            seat.setFrame(null);
            return 1;
        }
    }

    private final Engine engine;
    private final Queue<Errand> queue = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean turnPlaced = new AtomicBoolean();
    private final AtomicReference<@Nullable Sleeper> reserve = new AtomicReference<>();

    Errands(Engine engine) {
        this.engine = engine;
    }

    /** Has the reserve thread or a worker run the action, whichever comes first. */
    public void post(Owner owner, Runnable action) {
        queue.add(new Errand(owner, action));
        callReserve();
        placeTurn();
    }

    /** Posts what follows from a time-out. A pool of one thread runs it there, like every callback. */
    void followUp(Owner owner, Runnable action) {
        if (engine.backlog.keepsOrder()) {
            engine.backlog.place(new Errand(owner, action), Ranking.HIGH);
            engine.callWorkerOrLog();
        } else {
            post(owner, action);
        }
    }

    /** Runs an action at once, on a guest's thread. */
    public static void runNow(Seat seat, Owner owner, Runnable action) {
        new Errand(owner, action).take(seat, 1);
    }

    void rouse() {
        Sleeper sleeper = reserve.get();
        if (sleeper != null) {
            sleeper.wakeNow();
        }
    }

    private void placeTurn() {
        if (!queue.isEmpty() && turnPlaced.compareAndSet(false, true)) {
            engine.backlog.place(new Helper(), Ranking.HIGH);
            engine.callWorkerOrLog();
        }
    }

    private final class Helper extends Turn {
        Helper() {
            super(engine);
        }

        @Override
        public int take(Seat seat, int allowance) {
            turnPlaced.set(false);
            Errand errand = queue.poll();
            try {
                placeTurn();
            } catch (Throwable outOfMemory) {
                turnPlaced.set(false);
            }
            return errand == null ? 0 : errand.take(seat, 1);
        }
    }

    private void callReserve() {
        if (reserve.get() == null) {
            Sleeper sleeper = new Sleeper(engine.clock);
            if (reserve.compareAndSet(null, sleeper) && !start(sleeper)) {
                reserve.set(null);
            }
        }
        rouse();
    }

    private boolean start(Sleeper sleeper) {
        try {
            return engine.crew.start(engine.settings.threads()::reserve, () -> serve(sleeper));
        } catch (Throwable failure) {
            engine.hiring.report("could not start its reserve thread, so time-outs' stages wait for a worker", failure);
            return false;
        }
    }

    private void serve(Sleeper sleeper) {
        sleeper.adopt();
        try {
            engine.seats.visit(seat -> runUntilIdle(seat, sleeper));
        } finally {
            reserve.set(null);
            if (!queue.isEmpty()) {
                callReserve();
            }
        }
    }

    private void runUntilIdle(Seat seat, Sleeper sleeper) {
        long retireAt;
        do {
            sleeper.clear();
            for (Errand errand = queue.poll(); errand != null; errand = queue.poll()) {
                errand.take(seat, 1);
            }
            retireAt = TimerNode.after(engine.now(), engine.settings.keepAliveNanos());
        } while (!engine.lifecycle.isDrained() && sleeper.sleep(retireAt, 0) < retireAt);
    }
}
