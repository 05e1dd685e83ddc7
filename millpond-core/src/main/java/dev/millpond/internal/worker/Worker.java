package dev.millpond.internal.worker;

import dev.millpond.internal.queue.Lane;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The life of one worker thread: run tasks, and with none to run, spin, nap or park. */
final class Worker {
    /**
     * What a worker does next. Going from step to step through one virtual call has the JIT compile each step alone. As
     * one loop they were inlined into a unit that took a fifth of a second to compile, again at each change of workload.
     */
    private enum Step {
        ARRIVE {
            @Override
            Step take(Worker worker) {
                worker.engine.workerArrived();
                return RUN;
            }
        },
        RUN {
            @Override
            Step take(Worker worker) {
                return worker.runTasks();
            }
        },
        END_TURN {
            @Override
            Step take(Worker worker) {
                return worker.endTurn();
            }
        },
        KEEP_TIME {
            @Override
            Step take(Worker worker) {
                return worker.keepTime();
            }
        },
        SEARCH {
            @Override
            Step take(Worker worker) {
                return worker.search();
            }
        },
        NAP {
            @Override
            Step take(Worker worker) {
                return worker.nap();
            }
        },
        PARK {
            @Override
            @Nullable
            Step take(Worker worker) {
                return worker.park();
            }
        };

        abstract @Nullable Step take(Worker worker);
    }

    private static final long PAUSE_AFTER_TROUBLE_NANOS = 10_000_000;

    private final Engine engine;
    private final Backlog backlog;
    private final Idlers idlers;
    private final Standby standby;
    private final Tally tally;
    private final Seat seat;
    private final Feed feed;
    private final Spinner spinner;
    private final Napping napping;
    private final Parking parking;

    /** Whether {@link Idlers} counts this worker as searching, as it does every new one. */
    private boolean searching = true;

    private boolean wokeForTimer;

    /** Whether this worker's last turn may have placed another, for which it has called nobody. */
    private boolean tookTurn;

    /** How many tasks this worker has run since it last ran out. */
    private long streak;

    Worker(Engine engine) {
        this.engine = engine;
        this.backlog = engine.backlog;
        this.idlers = engine.idlers;
        this.standby = engine.standby;

        this.feed = new Feed(backlog);
        this.spinner = new Spinner(engine.settings.tuning().processors(), 0);
        this.napping = new Napping(standby);
        this.parking = new Parking(engine);
        // Last, since nobody would give it back if making the rest failed.
        this.tally = engine.totals.lend(KernelThread.current());
        try {
            this.seat = engine.seats.take(tally);
        } catch (Throwable outOfMemory) {
            engine.totals.giveBack(tally);
            throw outOfMemory;
        }
        tally.seat = seat;
    }

    void work() {
        for (Step step = Step.ARRIVE; step != null; ) {
            try {
                step = step.take(this);
            } catch (Throwable trouble) {
                // No task's failure gets here, but the heap can run out anywhere. Every step can be taken again.
                Log.trouble(engine, "a worker met an error outside any task, and carries on", trouble);
                LockSupport.parkNanos(this, PAUSE_AFTER_TROUBLE_NANOS);
            }
        }
        engine.seats.vacate(seat);
        engine.totals.giveBack(tally);
        engine.workerRetired();
    }

    /** Runs tasks from one queue until it is empty, its turn is over, or there is news. A worker too many stands down. */
    private Step runTasks() {
        // Locals, because every atomic step in the loop would have the fields read again.
        AtomicInteger news = backlog.news;
        Feed feed = this.feed;
        Tally tally = this.tally;
        int barred = engine.sizing.firstBarredRank();
        int heard = news.get();
        int excess = idlers.excess();
        // A keeper may run the timer that it woke for, which is what makes that punctual in a pool at its target.
        if (excess > (wokeForTimer ? 1 : 0) || (excess > 0 && backlog.ready.isEmpty() && !backlog.hasTurns())) {
            startSearching();
            return Step.PARK;
        }
        wokeForTimer = false;
        Lane lane = feed.pick(barred);
        if (lane == null) {
            return Step.SEARCH;
        }
        int most = excess > 0 ? 1 : feed.allowance();
        if (feed.pickedTurns()) {
            return takeTurn(lane, most);
        }
        // Shown before a task is taken, so that a pool which gains a rule counts this worker against it.
        Frame frame = new Frame(engine);
        seat.setFrame(frame);
        int ran = 0;
        do {
            Runnable entry = lane.poll(feed);
            if (entry == null) {
                feed.moveOn();
                break;
            }
            frame.entry = entry;
            if (ran == 0) {
                stopSearching();
                // Only now, or the time that starting a thread takes would look like the task's own computing.
                tally.setBusy(true);
            }
            run(frame, entry, tally);
        } while (++ran < most && news.get() == heard);
        streak += ran;
        seat.setFrame(null);
        engine.hiring.tellHandler();
        // What follows may wait for the pool's own locks, which must not look like a blocked task.
        tally.setFreeAndFence();
        Diversion rules = backlog.diversion();
        if (rules != null) {
            rules.noteFree(seat);
        }
        return feed.spend(ran) ? Step.END_TURN : Step.RUN;
    }

    /** Gives one group a turn. One that finds nothing to run does not use up its priority's share. */
    private Step takeTurn(Lane lane, int most) {
        int ran = 0;
        while (ran == 0 && lane.poll(feed) instanceof Turn turn) {
            stopSearching();
            tookTurn = true;
            ran = turn.take(seat, most);
            if (turn.wasShared) {
                feed.noteShared();
            }
        }
        streak += ran;
        engine.hiring.tellHandler();
        return feed.spend(ran) ? Step.END_TURN : Step.RUN;
    }

    /** Passes the search on, now that this worker has something in hand. */
    private void stopSearching() {
        if (searching) {
            idlers.stopSearching();
        }
        if (searching || tookTurn) {
            searching = false;
            tookTurn = false;
            engine.callWorkerOrLog();
        }
    }

    private void run(Frame frame, Runnable entry, Tally tally) {
        // An interrupt that is set now was meant for an earlier task, unless it comes from shutdownNow.
        if (Thread.interrupted() && engine.lifecycle.isStopping()) {
            Thread.currentThread().interrupt();
        }
        tally.count(Seat.run(frame, entry, tally.number));
    }

    private Step endTurn() {
        long now = engine.now();
        feed.endTurn(now);
        engine.sizing.checkLoan(now);
        if (idlers.keeper() == null && engine.timekeeping.collectAt() <= now) {
            return Step.KEEP_TIME;
        }
        return napping.afterTurn(feed.nanosPerTask(), feed.wasContended()) ? Step.NAP : Step.RUN;
    }

    private Step keepTime() {
        engine.timekeeping.collectDue(feed.takesTimerNext());
        return Step.RUN;
    }

    private Step search() {
        startSearching();
        long stream = streak;
        streak = 0;
        long untilTimers = idlers.keeper() == null ? engine.timekeeping.collectAt() - engine.now() : Long.MAX_VALUE;
        if (standby.spinners.tryAcquire()) {
            boolean found = spinner.spinUntil(backlog, Backlog::hasWork, stream, untilTimers);
            standby.spinners.release();
            if (found) {
                return Step.RUN;
            }
        }
        return napping.insteadOfParking() ? Step.NAP : Step.PARK;
    }

    private Step nap() {
        startSearching();
        napping.nap();
        return Step.RUN;
    }

    private @Nullable Step park() {
        Parking.Reason reason = parking.park();
        searching = reason == Parking.Reason.CALLED;
        wokeForTimer = reason == Parking.Reason.TIMERS_DUE;
        feed.restart();
        if (reason == Parking.Reason.RETIRED) {
            return null;
        }
        return reason == Parking.Reason.CALLED && backlog.timers.isEmpty() ? Step.RUN : Step.KEEP_TIME;
    }

    private void startSearching() {
        if (!searching) {
            searching = true;
            idlers.startSearching();
        }
    }
}
