package dev.millpond.internal.worker;

import dev.millpond.internal.queue.Lane;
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

    private boolean busy;

    /** How many tasks this worker has run since it last ran out. */
    private long streak;

    private long lastSprintReport;
    private long napNanos = Standby.SHORTEST_NAP_NANOS;

    Worker(Engine engine) {
        this.engine = engine;
        this.backlog = engine.backlog;
        this.idlers = engine.idlers;
        this.lifecycle = engine.lifecycle;
        this.tally = engine.totals.lend();
        this.feed = new Feed(backlog.lanes);
        this.spinner = new Spinner(engine.settings.tuning().processors());
        this.parking = new Parking(engine);
    }

    void work() {
        engine.workerStarted();
        while (runSome() || awaitWork()) {}
        engine.totals.giveBack(tally);
    }

    /** Runs a due timer and then some submissions, so neither kind shuts out the other. False if there was nothing. */
    private boolean runSome() {
        int collections = backlog.collections.get();
        int ran = runFrom(backlog.ready, 1, collections);
        Lane lane = feed.laneWithWork();
        if (lane != null) {
            ran += runFrom(lane, ran > 0 ? 1 : feed.leftInTurn(), collections);
        }
        streak += ran;
        if (feed.spend(ran)) {
            endTurn();
        }
        return ran > 0 || lane != null;
    }

    /** Runs up to {@code most} tasks from a lane, stopping early if more timers come due, and returns how many. */
    private int runFrom(Lane lane, int most, int collections) {
        int ran = 0;
        do {
            Runnable entry = lane.poll(feed);
            if (entry == null) {
                break;
            }
            if (!busy) {
                becomeBusy();
            }
            run(entry);
        } while (++ran < most && backlog.collections.get() == collections);
        return ran;
    }

    private void becomeBusy() {
        busy = true;
        tally.setBusy(true);
        if (searching) {
            searching = false;
            idlers.stopSearching();
            engine.callWorkerIfWorkWaits();
        }
    }

    private void run(Runnable entry) {
        // An interrupt that is set now was meant for an earlier task, unless it comes from shutdownNow.
        if (Thread.interrupted() && lifecycle.isStopping()) {
            Thread.currentThread().interrupt();
        }
        Outcome outcome = entry instanceof Task task ? task.execute() : runPlain(entry);
        if (outcome != null) {
            tally.count(outcome);
        }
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
        if (pace == Feed.Pace.CROWDED && engine.standby.enter()) {
            nap(now);
        } else if (pace != Feed.Pace.SLOW && engine.standby.reportSprint(now)) {
            lastSprintReport = now;
        }
    }

    private boolean collectDue(long now) {
        int count = backlog.collectDue(now);
        if (count > 0) {
            engine.timekeeping.collected(count, now);
        }
        return count > 0;
    }

    /** Waits until there may be work. Returns false if the worker has retired instead. */
    private boolean awaitWork() {
        startSearching();
        long now = engine.clock.now();
        int spinners = idlers.searching() - (engine.standby.isTaken() ? 1 : 0);
        long untilTimers = idlers.keeper() == null ? backlog.timers.attention() - now : Long.MAX_VALUE;
        boolean inStream = streak > 1;
        streak = 0;
        if (spinners <= engine.mostSpinners && spinner.spinUntil(backlog, Backlog::hasWork, inStream, untilTimers)) {
            return true;
        }
        if (engine.standby.isOtherSprinting(now, lastSprintReport) && engine.standby.enter()) {
            nap(now);
            return true;
        }
        napNanos = Standby.SHORTEST_NAP_NANOS;
        Parking.Reason reason = parking.park();
        searching = reason == Parking.Reason.CALLED;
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
        busy = false;
        tally.setBusy(false);
        if (!searching) {
            searching = true;
            idlers.startSearching();
        }
    }
}
