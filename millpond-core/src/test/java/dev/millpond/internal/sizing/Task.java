package dev.millpond.internal.sizing;

/** What a simulated worker does for one callback, or for one step of it. */
interface Task {
    void run(Worker worker, Runnable then);

    default Task then(Task next) {
        return (worker, then) -> run(worker, () -> next.run(worker, then));
    }

    static Task compute(long nanos) {
        return (worker, then) -> worker.machine.compute(nanos, then);
    }

    /** Equal sharing herds equal computations into lockstep, which a real scheduler does not, so mixes use this. */
    static Task computeAbout(long meanNanos) {
        return (worker, then) -> worker.machine.compute(worker.machine.exponential(meanNanos), then);
    }

    static Task sleep(long nanos) {
        return (worker, then) -> {
            worker.block(null);
            worker.machine.after(nanos, () -> worker.resume(then));
        };
    }

    static Task sleepAbout(long meanNanos) {
        return (worker, then) -> sleep(worker.machine.exponential(meanNanos)).run(worker, then);
    }
}
