package dev.millpond.internal.group;

import dev.millpond.internal.timer.TimerNode;
import dev.millpond.internal.worker.Clock;
import dev.millpond.internal.worker.Engine;
import dev.millpond.internal.worker.Errands;
import dev.millpond.internal.worker.Seat;
import dev.millpond.internal.worker.Spinner;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The thread of a pinned loop. It takes the loop's turns, of which at most one waits, and lives until the loop has closed. */
public final class PinnedThread implements Clock.Idler {
    private final Engine engine;
    private final Spinner spinner;
    private volatile @Nullable Thread thread;
    private volatile @Nullable Node loop;
    private volatile @Nullable Runner next;
    private volatile @Nullable Runnable farewell;

    public PinnedThread(Engine engine) {
        this.engine = engine;
        this.spinner = new Spinner(engine.settings.tuning().processors(), 0);
    }

    /** Starts the thread, unless the pool has ended, or throws what prevented it. */
    public void start(String name) {
        engine.crew.start(body -> engine.settings.threads().named(body, name), () -> engine.seats.visit(this::work));
    }

    /** Ends the thread of a loop that could not be built. */
    public void abandon() {
        dismiss(() -> {});
    }

    void serve(Node node) {
        loop = node;
    }

    void hand(Runner runner) {
        next = runner;
        wake();
    }

    /** Has the thread run one last action, and end. */
    void dismiss(Runnable action) {
        farewell = action;
        wake();
    }

    private void wake() {
        Thread sleeper = thread;
        if (sleeper != Thread.currentThread()) {
            LockSupport.unpark(sleeper);
        }
    }

    private void work(Seat seat) {
        thread = Thread.currentThread();
        long streak = 0;
        while (true) {
            Runnable last = farewell;
            Runner runner = next;
            if (runner != null) {
                next = null;
                streak += runner.take(seat, Integer.MAX_VALUE);
            } else if (last != null) {
                Errands.runNow(seat, Objects.requireNonNullElse(loop, engine), last);
                // The pool keeps a dead thread for a while, and the thread keeps this.
                loop = null;
                farewell = null;
                return;
            } else {
                // An interrupt means nothing to an idle thread, and would turn parking into spinning.
                Thread.interrupted();
                if (!spinner.spinUntil(this, PinnedThread::isWanted, streak, Long.MAX_VALUE)) {
                    engine.clock.parkUntil(TimerNode.NEVER, this);
                }
                streak = 0;
            }
        }
    }

    @Override
    public long alarm() {
        return isWanted() ? 0 : TimerNode.NEVER;
    }

    private boolean isWanted() {
        return next != null || farewell != null;
    }
}
