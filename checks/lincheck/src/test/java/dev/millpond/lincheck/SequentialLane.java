package dev.millpond.lincheck;

import java.util.ArrayDeque;
import java.util.Queue;

/** What a lane must seem to be, however its callers overlap. */
public final class SequentialLane {
    private final Queue<Integer> entries = new ArrayDeque<>();
    private boolean closed;
    private long accepted;

    public boolean offer(int entry) {
        if (closed) {
            return false;
        }
        entries.add(entry);
        accepted++;
        return true;
    }

    public Integer poll() {
        return entries.poll();
    }

    public boolean remove(int entry) {
        return entries.remove(entry);
    }

    public boolean isEmpty() {
        return entries.isEmpty();
    }

    public long accepted() {
        return accepted;
    }

    public void close() {
        closed = true;
    }
}
