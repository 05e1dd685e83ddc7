package dev.millpond.internal.worker;

import org.jspecify.annotations.Nullable;

/** The loop of one worker thread: take a task and run it, and with none to take, spin, nap or park. */
final class Worker {
    private final Engine engine;
    private final Backlog backlog;
    private final Idlers idlers;
    private final Lifecycle lifecycle;
    private final Tally tally;
    private final Feed feed;
    private final Spinner spinner;
    private final Parking parking;

    /** Whether {@link Idlers} counts this worker as searching, as it does every new one. */
    private boolean searching = true;

    private long lastSprintReport;
    private long napNanos = Standby.SHORTEST_NAP_NANOS;

    Worker(Engine engine) {
        this.engine = engine;
        this.backlog = engine.backlog;
        this.idlers = engine.idlers;
        this.lifecycle = engine.lifecycle;
        this.tally = engine.totals.lend();
        this.feed = new Feed(backlog);
        this.spinner = new Spinner(engine.settings.tuning().processors());
        this.parking = new Parking(engine);
    }

    void work() {
        engine.workerStarted();
        while (runNext() || awaitWork()) {}
        engine.totals.giveBack(tally);
    }

    private boolean runNext() {
        Runnable entry = feed.next();
        if (entry == null) {
            return false;
        }
        if (searching) {
            searching = false;
            idlers.stopSearching();
            engine.callWorkerIfWorkWaits();
        }
        run(entry);
        if (feed.spend()) {
            endTurn();
        }
        return true;
    }

    private void run(Runnable entry) {
        // Cleared first and checked second, so that an interrupt from shutdownNow is never lost.
        Thread.interrupted();
        if (lifecycle.isStopping()) {
            Thread.currentThread().interrupt();
        }
        tally.setBusy(true);
        Outcome outcome = entry instanceof Task task ? task.execute() : runPlain(entry);
        if (outcome != null) {
            tally.count(outcome);
        }
        tally.setBusy(false);
    }

    private @Nullable Outcome runPlain(Runnable entry) {
        try {
            entry.run();
            return Outcome.COMPLETED;
        } catch (Throwable failure) {
            engine.report(entry, failure);
            return Outcome.FAILED;
        }
    }

    private void endTurn() {
        long now = engine.clock.now();
        Feed.Pace pace = feed.endTurn(now);
        if (idlers.keeper() == null && collectDue(now)) {
            return;
        }
        if (pace == Feed.Pace.QUICK_AND_CONTENDED && engine.standby.enter()) {
            nap(now);
        } else if (pace != Feed.Pace.SLOW && engine.standby.reportSprint(now)) {
            lastSprintReport = now;
        }
    }

    private boolean collectDue(long now) {
        int count = backlog.collectDue(now);
        if (count > 0) {
            engine.timekeeping.collected(count, now);
            feed.preferTimers();
        }
        return count > 0;
    }

    /** Waits until there may be work. Returns false if the worker has retired instead. */
    private boolean awaitWork() {
        startSearching();
        long now = engine.clock.now();
        int spinners = idlers.searching() - (engine.standby.isTaken() ? 1 : 0);
        long untilTimers = idlers.keeper() == null ? backlog.timers.attention() - now : Long.MAX_VALUE;
        if (spinners <= engine.mostSpinners && spinner.spinUntil(backlog, Backlog::hasWork, untilTimers)) {
            return true;
        }
        if (engine.standby.isOtherSprinting(now, lastSprintReport) && engine.standby.enter()) {
            nap(now);
            return true;
        }
        napNanos = Standby.SHORTEST_NAP_NANOS;
        Parking.Reason reason = parking.park();
        searching = reason == Parking.Reason.CALLED;
        feed.preferTimers();
        return reason != Parking.Reason.RETIRED;
    }

    private void nap(long now) {
        startSearching();
        Thread.interrupted();
        engine.clock.parkUntil(now + napNanos);
        napNanos = Math.min(2 * napNanos, Standby.LONGEST_NAP_NANOS);
        engine.standby.leave();
    }

    private void startSearching() {
        if (!searching) {
            searching = true;
            idlers.startSearching();
        }
    }
}
