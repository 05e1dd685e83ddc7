package dev.millpond;

import dev.millpond.internal.group.Call;
import dev.millpond.internal.group.Census.Sighting;
import dev.millpond.internal.worker.Discards;
import dev.millpond.internal.worker.Log;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** A task that is pending or running, or has failed or been discarded, as a group reports it. */
public final class TaskInfo {
    private final String group;
    private final @Nullable String name;
    private final long id;
    private final Object task;
    private final List<StackTraceElement> stack;

    TaskInfo(String group, @Nullable Object entry, Object task, List<StackTraceElement> stack) {
        this.group = group;
        this.name = entry instanceof FullJob<?> job ? job.terms.name() : null;
        this.id = entry instanceof FullJob<?> job ? job.id : 0;
        this.task = task instanceof WithResult<?> adapter
                ? adapter.task()
                : task instanceof Call call ? call.given() : task;
        this.stack = stack;
    }

    static List<TaskInfo> of(List<Discards.Item> discarded) {
        return discarded.stream()
                .filter(item -> item.kind() != Discards.Kind.OBJECT)
                .map(item -> new TaskInfo(item.owner().name(), item.entry(), item.given(), List.of()))
                .toList();
    }

    static TaskInfo of(Sighting seen) {
        Thread thread = seen.thread();
        return new TaskInfo(
                seen.owner().name(),
                seen.entry(),
                seen.given(),
                thread == null ? List.of() : List.of(thread.getStackTrace()));
    }

    /**
     * Returns where the task was submitted.
     *
     * @return the name of the group or pool
     */
    public String group() {
        return group;
    }

    /**
     * Returns what the task is called.
     *
     * @return the name that it was given, or else its {@code toString()}
     */
    public String name() {
        return name != null ? name : Log.nameOf(task);
    }

    /**
     * Returns the task's id.
     *
     * @return the id, or nothing if the task was not posted
     */
    public OptionalLong id() {
        return id == 0 ? OptionalLong.empty() : OptionalLong.of(id);
    }

    /**
     * Returns the task as it was given, to release or to submit again.
     *
     * @return a {@code Runnable} or a {@code Callable}; for an object's callback, the {@link CallbackSource}; for other work, a description
     */
    public Object task() {
        return task;
    }

    /**
     * Returns where a running task was.
     *
     * @return its thread's stack, innermost call first; empty if it had no thread
     */
    public List<StackTraceElement> stack() {
        return stack;
    }

    @Override
    public String toString() {
        return Log.quote(name()) + " in " + Log.quote(group) + (stack.isEmpty() ? "" : " at " + stack.get(0));
    }
}
