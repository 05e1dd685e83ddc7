package dev.millpond.examples;

import dev.millpond.ErrorHandler;
import dev.millpond.TaskInfo;
import java.util.concurrent.atomic.LongAdder;

/** An error handler for an example in which no callback should fail. */
public final class Failures implements ErrorHandler {
    private final LongAdder count = new LongAdder();
    private final Report report;

    public Failures(Report report) {
        this.report = report;
    }

    @Override
    public void onFailure(TaskInfo task, Throwable failure) {
        count.increment();
        report.show("failure", task + ": " + failure);
    }

    /** For after the pool has terminated. */
    public void checkNone() {
        report.checkEqual("callbacks that failed", count.sum(), 0);
    }
}
