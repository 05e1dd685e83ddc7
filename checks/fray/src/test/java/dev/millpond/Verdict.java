package dev.millpond;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;

/** How a ticket says that it ended. */
enum Verdict {
    COMPLETED,
    FAILED,
    CANCELLED,
    TIMED_OUT,
    REFUSED;

    static Verdict of(Future<?> ticket) {
        assertThat(ticket.isDone()).as("the ticket has ended").isTrue();
        if (ticket.isCancelled()) {
            return CANCELLED;
        }
        Throwable thrown = catchThrowable(ticket::get);
        if (thrown == null) {
            return COMPLETED;
        }
        if (thrown.getCause() instanceof AssertionError fromTheTask) {
            throw fromTheTask;
        }
        if (thrown.getCause() instanceof TimeoutException) {
            return TIMED_OUT;
        }
        return thrown.getCause() instanceof RejectedExecutionException ? REFUSED : FAILED;
    }
}
