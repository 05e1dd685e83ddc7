package dev.millpond.support;

import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.millpond.Job;
import dev.millpond.Pool;
import java.util.concurrent.Executors;

/** The ways to hand over a task and get a {@link Job} back. Each makes the task due at once, or nearly. */
public enum Submission {
    RUNNABLE,
    RUNNABLE_WITH_RESULT,
    CALLABLE,
    DELAYED_RUNNABLE,
    DELAYED_CALLABLE,
    FIXED_RATE,
    FIXED_DELAY;

    /** A periodic task gets a period so long that it runs only once. */
    public Job<?> submit(Pool pool, Runnable task) {
        return switch (this) {
            case RUNNABLE -> pool.submit(task);
            case RUNNABLE_WITH_RESULT -> pool.submit(task, "result");
            case CALLABLE -> pool.submit(Executors.callable(task));
            case DELAYED_RUNNABLE -> pool.schedule(task, 1, MILLISECONDS);
            case DELAYED_CALLABLE -> pool.schedule(Executors.callable(task), 1, MILLISECONDS);
            case FIXED_RATE -> pool.scheduleAtFixedRate(task, 0, 1, DAYS);
            case FIXED_DELAY -> pool.scheduleWithFixedDelay(task, 0, 1, DAYS);
        };
    }
}
