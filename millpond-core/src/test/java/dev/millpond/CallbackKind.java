package dev.millpond;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofNanos;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** The ways to have a group run something once, or for a series, once now and next in an hour. */
enum CallbackKind {
    EXECUTED,
    SUBMITTED,
    SCHEDULED,
    PERIODIC,
    POSTED,
    POSTED_SERIES,
    TIME_LIMITED,
    ASYNC,
    WORK_ITEM,
    ALARM;

    void start(Group group, Runnable body) {
        switch (this) {
            case EXECUTED -> group.execute(body);
            case SUBMITTED -> group.submit(body);
            case SCHEDULED -> group.schedule(body, 1, NANOSECONDS);
            case PERIODIC -> group.scheduleAtFixedRate(body, 0, 1, HOURS);
            case POSTED -> group.post(body);
            case POSTED_SERIES -> group.task(body).after(ZERO).every(ofHours(1)).post();
            case TIME_LIMITED -> group.task(body).maxRunTime(ofHours(1)).submit();
            case ASYNC ->
                group.asyncTask(() -> CompletableFuture.runAsync(body, Runnable::run))
                        .submit();
            case WORK_ITEM -> group.work(body).submit();
            case ALARM -> group.alarm(body).arm(ofNanos(1));
        }
    }

    /** Runs the function as a callback, and returns what it gave without waiting for the callback to end. */
    <T> T ask(Group group, Function<Callback, T> question) {
        var answer = new CompletableFuture<T>();
        start(group, () -> {
            try {
                answer.complete(question.apply(group.currentCallback()));
            } catch (RuntimeException | AssertionError failure) {
                answer.completeExceptionally(new AssertionError("In a callback of kind " + this, failure));
            }
        });
        return answer.join();
    }
}
