package dev.millpond.keyed;

import static java.util.Objects.requireNonNull;

import dev.millpond.internal.group.Member;
import dev.millpond.internal.task.Host;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * One key's tasks that have not started, oldest first. A job is here while its whereabouts say so. A cancelled one is left where it is,
 * dead, until the dead outnumber the living.
 */
final class Strand extends Entry {
    /** It waits for a shift. */
    static final byte READY = 0;

    static final byte RUNNING = 1;

    /** It sits out the gap after a task. */
    static final byte RESTING = 2;

    private static final int MOST_IGNORED_DEAD = 16;

    byte phase;
    int size;

    /** The oldest task, if it came to an empty strand. Most strands never need more. */
    private @Nullable Runnable first;

    private @Nullable ArrayDeque<Runnable> rest;

    Strand(Host host, Object key, int hash) {
        super(host, key, hash);
    }

    /** If this throws, nothing has changed. */
    void add(Runnable task) {
        if (size == 0) {
            first = task;
        } else {
            if (rest == null) {
                rest = new ArrayDeque<>(3);
            }
            rest.add(task);
        }
        if (task instanceof Member job) {
            job.whereabouts = this;
        }
        size++;
    }

    /** Removes and returns the newest task. There must be one. */
    Runnable takeLast() {
        Runnable task;
        do {
            task = rest == null || rest.isEmpty() ? requireNonNull(first) : rest.removeLast();
        } while (isDead(task));
        taken(task);
        return task;
    }

    /** Returns the oldest task unless it is a job, whose whereabouts its start would change. There must be one. */
    @Nullable
    Runnable peekPlain() {
        Runnable task = first != null ? first : requireNonNull(rest).element();
        return task instanceof Member ? null : task;
    }

    /** Removes and returns the oldest task. There must be one. */
    Runnable take() {
        Runnable task = first;
        first = null;
        while (task == null || isDead(task)) {
            task = requireNonNull(rest).remove();
        }
        taken(task);
        return task;
    }

    void remove(Member job) {
        taken(job);
        if (rest != null && rest.size() > 2 * size + MOST_IGNORED_DEAD) {
            rest.removeIf(this::isDead);
            rest = new ArrayDeque<>(rest);
        }
    }

    private void taken(Runnable task) {
        if (task instanceof Member job) {
            job.whereabouts = null;
        }
        if (--size == 0) {
            first = null;
            rest = null;
        }
    }

    private boolean isDead(Runnable task) {
        return task instanceof Member job && job.whereabouts != this;
    }
}
