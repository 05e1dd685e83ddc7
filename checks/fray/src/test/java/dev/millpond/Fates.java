package dev.millpond;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Function;

/** What became of each task given to a group. Plain lists do, since Fray runs one thread at a time. */
final class Fates {
    /** The handle is what {@code shutdownNow} would return for the task, or null if it was refused. */
    private record Attempt(Probe task, Object handle) {}

    private final Group group;
    private final List<Attempt> attempts = new ArrayList<>();
    private final List<Object> returned = new ArrayList<>();
    private final List<Object> reported = new ArrayList<>();

    Fates(Group group) {
        this.group = group;
    }

    void execute(int count) {
        for (int sent = 0; sent < count; sent++) {
            attempt(task -> {
                group.execute(task);
                return task;
            });
        }
    }

    void schedule() {
        attempt(task -> group.schedule(task, 1, SECONDS));
    }

    void shutdownNow() {
        returned.addAll(group.shutdownNow());
    }

    void discarded(List<TaskInfo> tasks) {
        tasks.forEach(info -> reported.add(info.task()));
    }

    private void attempt(Function<Probe, Object> submission) {
        Probe task = new Probe();
        try {
            attempts.add(new Attempt(task, submission.apply(task)));
        } catch (RejectedExecutionException e) {
            assertThat(group.isShutdown()).as("shut down after a refusal").isTrue();
            attempts.add(new Attempt(task, null));
        }
    }

    void assertOneEach() {
        for (Attempt attempt : List.copyOf(attempts)) {
            int refusals = attempt.handle == null ? 1 : 0;
            int returns =
                    Collections.frequency(returned, attempt.handle) + Collections.frequency(reported, attempt.task);
            assertThat(refusals + attempt.task.runs() + returns)
                    .as("fates of a task (refused %d, run %d, returned %d)", refusals, attempt.task.runs(), returns)
                    .isOne();
        }
    }
}
