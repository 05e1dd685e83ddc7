package dev.millpond;

import dev.millpond.internal.check.Arguments;
import dev.millpond.internal.group.PinnedThread;
import dev.millpond.internal.group.Rules;
import dev.millpond.internal.group.Steering;
import dev.millpond.internal.worker.Log;
import dev.millpond.internal.worker.VirtualThreads;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/** The settings for a {@link Group}, from {@link Group#group}. The name, the pinned thread and the resource are not inherited. */
public final class GroupBuilder extends RulesBuilder<GroupBuilder> {
    private final Group parent;
    private final String name;
    private Priority priority;
    private boolean longRunning;
    private @Nullable Boolean virtualThreads;
    private @Nullable String pinnedName;
    private @Nullable AutoCloseable resource;

    GroupBuilder(Group parent, String name) {
        super(parent.terms, parent.node.rules.reportsJobFailures());
        this.parent = parent;
        this.name = Arguments.text("name", name);
        this.priority = parent.priority();
        this.longRunning = parent.node.rules.longRunning();
    }

    /**
     * Sets when the group's tasks start, beside others that wait for a worker or for a place under the same limit.
     *
     * @param priority by default the parent's
     * @return this builder
     */
    public GroupBuilder priority(Priority priority) {
        this.priority = Arguments.present("priority", priority);
        return this;
    }

    /**
     * Says that the group's callbacks take long. Below its maximum, the pool then makes up for each with another worker at
     * once, so that other work is not held up.
     *
     * @param longRunning by default as the parent
     * @return this builder
     */
    public GroupBuilder longRunning(boolean longRunning) {
        this.longRunning = longRunning;
        return this;
    }

    /**
     * Makes the group a loop on a thread of its own, so that all its callbacks see the same thread-locals. The thread is
     * outside the pool's bounds on its workers, and lives until the group terminates.
     *
     * @param threadName the thread's name
     * @return this builder
     */
    public GroupBuilder pinned(String threadName) {
        this.pinnedName = Arguments.text("threadName", threadName);
        return this;
    }

    /**
     * Runs each callback on a new virtual thread, under the same rules.
     *
     * @param virtual by default as the parent
     * @return this builder
     * @throws UnsupportedOperationException if they are asked for before Java 21
     */
    public GroupBuilder virtualThreads(boolean virtual) {
        if (virtual && !VirtualThreads.AVAILABLE) {
            throw new UnsupportedOperationException("virtualThreads needs Java 21 or later, but this is Java "
                    + Runtime.version().feature());
        }
        this.virtualThreads = virtual;
        return this;
    }

    /**
     * Gives the group something to close, once, after its last callback has returned and its children have terminated. A failure
     * to close it goes to the error handler. If {@link #build} throws, the resource stays the caller's.
     *
     * @param resource what to close
     * @return this builder
     */
    public GroupBuilder resource(AutoCloseable resource) {
        this.resource = Arguments.present("resource", resource);
        return this;
    }

    /**
     * Makes the group.
     *
     * @return the group, ready for use
     * @throws RejectedExecutionException if the parent is shut down
     * @throws IllegalStateException if a pinned thread cannot be started, or is asked for beside a limit above 1 or virtual
     *     threads
     */
    public Group build() {
        PinnedThread pinned = pinnedName == null ? null : startPinned(pinnedName);
        try {
            int ownLimit = pinned == null ? limit : 1;
            return new Group(Steering.child(parent.node, name, rules(pinned), ownLimit, capacity), terms, parent.posts);
        } catch (Throwable failure) {
            if (pinned != null) {
                pinned.abandon();
            }
            throw failure;
        }
    }

    private PinnedThread startPinned(String threadName) {
        if (Boolean.TRUE.equals(virtualThreads) || (limit > 1 && limit != Group.UNLIMITED)) {
            String setting = Boolean.TRUE.equals(virtualThreads) ? "virtualThreads(true)" : "limit(" + limit + ")";
            throw new IllegalStateException(
                    setting + " does not go with pinned, which runs every callback on one thread");
        }
        PinnedThread pinned = new PinnedThread(parent.node.engine());
        try {
            pinned.start(threadName);
        } catch (Throwable failure) {
            throw new IllegalStateException("Group " + Log.quote(name) + " could not start its thread", failure);
        }
        return pinned;
    }

    @SuppressWarnings("EnumOrdinal") // The priorities are declared in order of rank.
    private Rules rules(@Nullable PinnedThread pinned) {
        Rules above = parent.node.rules;
        boolean virtual = pinned == null && (virtualThreads == null ? above.virtual() : virtualThreads);
        boolean same = priority == parent.priority()
                && errorHandler == null
                && reportJobFailures == above.reportsJobFailures()
                && longRunning == above.longRunning()
                && virtual == above.virtual();
        if (same && pinned == null && resource == null && above.pinned() == null && above.resource() == null) {
            return above;
        }
        return new Rules(
                above.engine(),
                priority.ordinal(),
                errorHandler == null ? above.failures() : new FailureReporter(errorHandler),
                reportJobFailures,
                longRunning,
                virtual,
                pinned,
                resource);
    }
}
