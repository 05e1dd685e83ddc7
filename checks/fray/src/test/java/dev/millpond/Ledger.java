package dev.millpond;

import static dev.millpond.model.Threads.dawdle;
import static java.util.Collections.frequency;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.keyed.KeyedQueue;
import dev.millpond.keyed.KeyedQueueBuilder;
import dev.millpond.keyed.KeyedTask;
import dev.millpond.keyed.Ticket;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.function.Function;

/** A keyed queue, and what became of each of its tasks, which are numbered from 1. Plain lists do, since Fray runs one thread at a time. */
final class Ledger implements KeyedQueue.Handler<String, Integer, Integer> {
    final KeyedQueue<String, Integer, Integer> queue;
    final List<Integer> started = new ArrayList<>();
    final List<Integer> processed = new ArrayList<>();
    final List<Integer> timedOut = new ArrayList<>();

    private final Map<Integer, Ticket<Integer>> tickets = new LinkedHashMap<>();
    private final List<Object> takenBack = new ArrayList<>();
    private final Set<Integer> cancelled = new HashSet<>();
    private final Set<String> runningKeys = new HashSet<>();
    private CountDownLatch gate = new CountDownLatch(0);
    private int lastNumber;

    Ledger(KeyedQueueBuilder builder) {
        queue = builder.build(this);
    }

    @Override
    public Integer process(String key, Integer number) throws InterruptedException {
        assertThat(runningKeys.add(key)).as("a key's task started alone").isTrue();
        started.add(number);
        gate.await();
        runningKeys.remove(key);
        processed.add(number);
        return number;
    }

    @Override
    public void timedOut(String key, Integer number) {
        timedOut.add(number);
    }

    /** Has tasks hold their workers until {@link #letTasksEnd}. */
    void keepTasksRunning() {
        gate = new CountDownLatch(1);
    }

    /** Returns with any running task's worker somewhere on its way to the next. */
    void letTasksEnd() {
        gate.countDown();
        dawdle();
    }

    Ticket<Integer> add(String key) {
        return add(number -> queue.add(key, number));
    }

    Ticket<Integer> add(Function<Integer, Ticket<Integer>> addition) {
        int number = ++lastNumber;
        Ticket<Integer> ticket = addition.apply(number);
        tickets.put(number, ticket);
        return ticket;
    }

    void remove(String key) {
        queue.remove(key).ifPresent(takenBack::add);
    }

    void cancel(int number) {
        if (tickets.get(number).cancel(false)) {
            takenBack.add(number);
            cancelled.add(number);
        }
    }

    /** Notes tasks that a close has returned. */
    void handedBack(List<?> tasks) {
        tasks.forEach(task -> takenBack.add(((KeyedTask<?, ?>) task).value()));
    }

    /**
     * Asserts that each task was refused, processed, timed out or cancelled, that its ticket agrees, and that nothing is left.
     *
     * @return how many were cancelled other than through this ledger
     */
    int assertOneFateEach() {
        int dropped = 0;
        for (int number : tickets.keySet()) {
            Ticket<Integer> ticket = tickets.get(number);
            Verdict verdict = Verdict.of(ticket);
            assertThat(verdict == Verdict.REFUSED).as("refused").isNotEqualTo(ticket.isAccepted());
            int starts = verdict == Verdict.COMPLETED ? 1 : 0;
            // A ticket's cancel also succeeds while its task runs.
            assertThat(frequency(started, number))
                    .as("starts of a task that was %s", verdict)
                    .isBetween(starts, cancelled.contains(number) ? 1 : starts);
            assertThat(frequency(timedOut, number))
                    .as("time-outs of a task that was %s", verdict)
                    .isEqualTo(verdict == Verdict.TIMED_OUT ? 1 : 0);
            int unexplained = (verdict == Verdict.CANCELLED ? 1 : 0) - frequency(takenBack, number);
            assertThat(unexplained)
                    .as("cancels less returns of a task that was %s", verdict)
                    .isNotNegative();
            dropped += unexplained;
        }
        assertThat(queue.counts()).as("what is left").isEqualTo(new KeyedQueue.Counts(0, 0, 0));
        return dropped;
    }
}
