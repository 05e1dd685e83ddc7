package dev.millpond.support;

import static dev.millpond.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.ErrorHandler;
import dev.millpond.TaskInfo;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** An error handler that keeps what it is told. */
public final class Failures implements ErrorHandler {
    public record Failure(String task, Throwable cause) {}

    private final List<Failure> reported = new CopyOnWriteArrayList<>();

    @Override
    public void onFailure(TaskInfo task, Throwable failure) {
        reported.add(new Failure(task.name(), failure));
    }

    public List<Failure> reported() {
        return List.copyOf(reported);
    }

    /** Waits for a report, and checks that it is the only one so far. */
    public Failure awaitOnly() {
        eventually(() -> assertThat(reported).isNotEmpty());
        assertThat(reported).hasSize(1);
        return reported.get(0);
    }
}
