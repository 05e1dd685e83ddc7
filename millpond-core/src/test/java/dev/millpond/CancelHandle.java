package dev.millpond;

import java.util.concurrent.Callable;
import java.util.function.Supplier;

/** The two things by which a task can be cancelled truthfully: its id and its job. */
enum CancelHandle {
    ID,
    JOB;

    /** The cancels of one task. */
    record Cancels(Supplier<Cancellation> plain, Callable<Cancellation> waiting) {
        Cancellation cancel() {
            return plain.get();
        }

        Cancellation cancelAndWait() throws Exception {
            return waiting.call();
        }
    }

    /** Hands over a task that was made by that group. */
    Cancels start(Group group, TaskBuilder<?> task) {
        if (this == ID) {
            long id = task.post();
            return new Cancels(() -> group.cancel(id), () -> group.cancelAndWait(id));
        }
        Job<?> job = task.submit();
        return new Cancels(job::tryCancel, job::cancelAndWait);
    }
}
