package dev.millpond.testkit;

import static java.time.Duration.ZERO;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.millpond.Group;
import dev.millpond.keyed.KeyedQueue;
import dev.millpond.keyed.KeyedQueue.Counts;
import dev.millpond.keyed.KeyedQueue.Handler;
import dev.millpond.keyed.KeyedQueueBuilder;
import dev.millpond.keyed.Ticket;
import dev.millpond.support.Gate;
import dev.millpond.support.Step;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;

/** Keyed queues of text, whose handler notes each call in {@link #events} and returns the value with a "!". */
abstract class KeyedQueueFixture extends ClockFixture {
    private final Map<String, Step> steps = new ConcurrentHashMap<>();

    final Handler<String, String, String> recorder = new Handler<>() {
        @Override
        public String process(String key, String value) throws Exception {
            handle(key + "=" + value, value);
            return value + "!";
        }

        @Override
        public void timedOut(String key, String value) throws Exception {
            handle(key + "=" + value + " timed out", value);
        }
    };

    private void handle(String event, String value) throws Exception {
        note(event).run();
        steps.getOrDefault(value, () -> {}).run();
    }

    /** A group with no rules, on a pool of four threads. */
    final Group group() {
        return onClock(4).group("venue").build();
    }

    final Group pausedGroup() {
        Group group = group();
        group.pause();
        return group;
    }

    final void resume(Group group) {
        group.resume();
        clock.runDue();
    }

    static KeyedQueueBuilder mail(Group group) {
        return KeyedQueue.in(group).name("mail");
    }

    /** Has either entry point take a further step when it is given the value. */
    final void on(String value, Step step) {
        steps.put(value, step);
    }

    /** Has either entry point block when it is given the value, deaf to interrupts. */
    final Gate stall(String value) {
        Gate gate = gate();
        on(value, gate::holdThroughInterrupts);
        return gate;
    }

    /** Adds a task, and lets it get as far as it can. */
    final Ticket<String> run(KeyedQueue<String, String, String> queue, String key, String value) {
        Ticket<String> ticket = queue.add(key, value);
        clock.runDue();
        return ticket;
    }

    static void assertCounts(KeyedQueue<?, ?, ?> queue, int held, int ready, int running) {
        assertThat(queue.counts()).isEqualTo(new Counts(held, ready, running));
    }

    static void assertResult(Future<String> ticket, String result) {
        assertThat(ticket).succeedsWithin(ZERO).isEqualTo(result);
    }

    static Throwable failureOf(Future<?> ticket) {
        assertThat(ticket).isDone();
        Throwable thrown = catchThrowable(ticket::get);
        assertThat(thrown).isInstanceOf(ExecutionException.class);
        return thrown.getCause();
    }
}
