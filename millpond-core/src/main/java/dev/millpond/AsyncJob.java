package dev.millpond;

import dev.millpond.internal.task.Outcome;
import dev.millpond.internal.worker.Owner;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A job whose task returns a stage. It stays running, without a thread, until that ends. Only a group's runner can run it. */
final class AsyncJob<T extends @Nullable Object> extends FullJob<T> {
    private @Nullable CompletionStage<?> awaited;
    private int runnerNumber;
    private @Nullable Consumer<Outcome> freePlace;
    private @Nullable Object task;

    AsyncJob(Group group, Owner owner, Object task, Terms terms, Audience audience) {
        super(group, owner, task, true, terms, audience);
    }

    @Override
    protected @Nullable Outcome returned(int runner, @Nullable Object result) {
        if (!(result instanceof CompletionStage<?> stage)) {
            return fail(
                    runner, new NullPointerException("An asynchronous task must return a stage, but returned null"));
        }
        awaited = stage;
        runnerNumber = runner;
        return null;
    }

    @Override
    protected boolean awaitsStage() {
        return awaited != null;
    }

    @Override
    protected void endWithStage(Consumer<Outcome> ended) {
        CompletionStage<?> stage = Objects.requireNonNull(awaited);
        awaited = null;
        freePlace = ended;
        // A stage is the user's code, and may call back and then throw.
        AtomicBoolean called = new AtomicBoolean();
        BiConsumer<@Nullable Object, @Nullable Throwable> end = (value, failure) -> {
            if (!called.getAndSet(true)) {
                task = given();
                var unused = failure == null ? complete(runnerNumber, value) : fail(runnerNumber, causeOf(failure));
            }
        };
        try {
            var unused = stage.whenComplete(end);
        } catch (Throwable failure) {
            end.accept(null, failure);
        }
    }

    /** Frees the place before the job's own stage ends, whose dependents may wait for the group.  */
    @Override
    protected void left() {
        super.left();
        Consumer<Outcome> ended = freePlace;
        if (ended != null) {
            if (outcome() == Outcome.FAILED && reportsFailure()) {
                // The thread that ends the stage is not the pool's, so a handler's wait for the group could not be
                // refused there.
                Object failed = Objects.requireNonNull(task);
                Owner.of(this).expire(() -> () -> super.report(failed, failure()), false);
            }
            task = null;
            ended.accept(outcome());
        }
    }

    @Override
    protected void report(Object given, Throwable failure) {
        if (freePlace == null || outcome() != Outcome.FAILED) {
            super.report(given, failure);
        }
    }

    private static Throwable causeOf(Throwable failure) {
        return failure instanceof CompletionException && failure.getCause() != null ? failure.getCause() : failure;
    }
}
