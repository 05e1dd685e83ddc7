package dev.millpond.testkit;

import static dev.millpond.keyed.Ticket.Admission.ACCEPTED;
import static dev.millpond.keyed.Ticket.Admission.CLOSED;
import static dev.millpond.keyed.Ticket.Admission.DUPLICATE;
import static dev.millpond.keyed.Ticket.Admission.FULL;
import static dev.millpond.keyed.Ticket.Admission.JOINED;

import dev.millpond.Priority;
import dev.millpond.keyed.KeyedQueue.Counts;
import dev.millpond.keyed.KeyedTask;
import dev.millpond.keyed.Ticket.Admission;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** What a keyed queue does, with one list, no threads and no cleverness. Times are in nanoseconds. */
final class KeyedQueueModel {
    static final long UNTIL_MARKED = Long.MAX_VALUE;

    enum Fate {
        OPEN,
        PROCESSED,
        TIMED_OUT,
        CANCELLED
    }

    static final class Task {
        final String key;
        final Priority priority;
        final long expiresAt;
        String value;
        long readyAt;
        boolean isReady;
        Fate fate = Fate.OPEN;

        Task(String key, String value, Priority priority, long readyAt, long expiresAt) {
            this.key = key;
            this.value = value;
            this.priority = priority;
            this.readyAt = readyAt;
            this.expiresAt = expiresAt;
        }

        long nextTime() {
            return isReady ? expiresAt : Math.min(readyAt, expiresAt);
        }

        KeyedTask<String, String> given() {
            return new KeyedTask<>(key, value);
        }
    }

    /** The task is null if the add was refused. */
    record Answer(Admission admission, Task task) {}

    record Settings(int capacity, int limit, long timeout, boolean merges) {}

    final List<Task> running = new ArrayList<>();
    final List<KeyedTask<String, String>> started = new ArrayList<>();
    final List<KeyedTask<String, String>> reported = new ArrayList<>();

    /** The ready ones are in the order that they became ready. */
    private final List<Task> waiting = new ArrayList<>();

    private final List<KeyedTask<String, String>> unreported = new ArrayList<>();
    private final Settings settings;
    private long now;
    private boolean isPaused;
    private boolean isClosed;

    KeyedQueueModel(Settings settings) {
        this.settings = settings;
    }

    Answer add(String key, String value, long hold, Priority priority) {
        Task taken = find(key).orElse(null);
        if (isClosed) {
            return new Answer(CLOSED, null);
        }
        if (taken != null && settings.merges) {
            taken.value += value;
            if (!taken.isReady && taken.readyAt != UNTIL_MARKED && hold != UNTIL_MARKED) {
                taken.readyAt = Math.min(taken.readyAt, now + hold);
            }
            return new Answer(JOINED, taken);
        }
        if (taken != null || waiting.size() == settings.capacity) {
            return new Answer(taken == null ? FULL : DUPLICATE, null);
        }
        var task = new Task(key, value, priority, hold == UNTIL_MARKED ? hold : now + hold, now + settings.timeout);
        task.isReady = hold == 0;
        waiting.add(task);
        return new Answer(ACCEPTED, task);
    }

    boolean markReady(String key) {
        Optional<Task> held = find(key).filter(task -> !task.isReady);
        held.ifPresent(this::makeReady);
        return held.isPresent();
    }

    Optional<String> peek(String key) {
        return find(key).map(task -> task.value);
    }

    Optional<String> remove(String key) {
        return find(key).filter(this::cancel).map(task -> task.value);
    }

    boolean cancel(Task task) {
        waiting.remove(task);
        return end(task, Fate.CANCELLED);
    }

    void finish(Task task) {
        running.remove(task);
        end(task, Fate.PROCESSED);
    }

    void setPaused(boolean paused) {
        isPaused = paused;
    }

    long discardPending() {
        List<Task> ready = ready();
        ready.forEach(this::cancel);
        return ready.size();
    }

    List<KeyedTask<String, String>> closeNow() {
        isClosed = true;
        List<Task> left = new ArrayList<>(ready());
        waiting.stream().filter(task -> !task.isReady).forEach(left::add);
        left.forEach(this::cancel);
        return left.stream().map(Task::given).toList();
    }

    /** Starts what can start, now and after each time-out or end of a hold in the given time. */
    void advance(long nanos) {
        now += nanos;
        while (true) {
            startTasks();
            Task due = waiting.stream()
                    .filter(task -> task.nextTime() <= now)
                    .min(Comparator.comparingLong(Task::nextTime))
                    .orElse(null);
            if (due == null) {
                return;
            }
            if (due.nextTime() < due.expiresAt) {
                makeReady(due);
            } else {
                waiting.remove(due);
                end(due, Fate.TIMED_OUT);
                unreported.add(due.given());
            }
        }
    }

    Counts counts() {
        return new Counts(waiting.size() - ready().size(), ready().size(), running.size());
    }

    private void startTasks() {
        if (isPaused) {
            return;
        }
        reported.addAll(unreported);
        unreported.clear();
        for (Task task : ready()) {
            if (running.size() < settings.limit && running.stream().noneMatch(other -> other.key.equals(task.key))) {
                waiting.remove(task);
                running.add(task);
                started.add(task.given());
            }
        }
    }

    private List<Task> ready() {
        return waiting.stream()
                .filter(task -> task.isReady)
                .sorted(Comparator.comparing(task -> task.priority))
                .toList();
    }

    private Optional<Task> find(String key) {
        return waiting.stream().filter(task -> task.key.equals(key)).findAny();
    }

    private void makeReady(Task task) {
        task.isReady = true;
        waiting.remove(task);
        waiting.add(task);
    }

    private static boolean end(Task task, Fate fate) {
        boolean wasOpen = task.fate == Fate.OPEN;
        if (wasOpen) {
            task.fate = fate;
        }
        return wasOpen;
    }
}
