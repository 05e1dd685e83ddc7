package dev.millpond.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/** A call made on a thread of its own, so that the test can see it block and can interrupt it. */
public final class Caller<T> {
    private final FutureTask<T> outcome;
    private final Thread thread;

    private Caller(Callable<T> call) {
        outcome = new FutureTask<>(call);
        thread = new Thread(outcome, "caller");
        thread.setDaemon(true);
    }

    public static <T> Caller<T> start(Callable<T> call) {
        var caller = new Caller<>(call);
        caller.thread.start();
        return caller;
    }

    /** Starts the call and returns once it is waiting for something. */
    public static <T> Caller<T> blockedIn(Callable<T> call) {
        Caller<T> caller = start(call);
        Threads.awaitParked(caller.thread);
        return caller;
    }

    public void interrupt() {
        thread.interrupt();
    }

    public boolean isDone() {
        return outcome.isDone();
    }

    public T result() throws InterruptedException, ExecutionException {
        return outcome.get();
    }

    /** Waits for the call to end, and gives what it threw. */
    public Throwable failure() {
        Throwable thrown = catchThrowable(outcome::get);
        assertThat(thrown).as("the call's failure").isInstanceOf(ExecutionException.class);
        return thrown.getCause();
    }
}
