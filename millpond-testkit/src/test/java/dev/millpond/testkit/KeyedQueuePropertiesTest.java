package dev.millpond.testkit;

import static dev.millpond.Priority.HIGH;
import static dev.millpond.Priority.LOW;
import static dev.millpond.Priority.NORMAL;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.Group;
import dev.millpond.Priority;
import dev.millpond.keyed.KeyedQueue;
import dev.millpond.keyed.KeyedQueue.Handler;
import dev.millpond.keyed.KeyedQueueBuilder;
import dev.millpond.keyed.KeyedTask;
import dev.millpond.keyed.Ticket;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random operations on a keyed queue and on its model, which must agree after each. A task runs until the test finishes it. */
class KeyedQueuePropertiesTest extends ClockFixture {
    private static final int STEPS = 150;
    private static final int KEYS = 7;
    private static final long SECOND = ofSeconds(1).toNanos();

    private record Issued(Ticket<String> ticket, KeyedQueueModel.Task task) {}

    private final Group group = onClock(8).group("venue").build();
    private final List<Issued> issued = new ArrayList<>();
    private final List<String> history = new ArrayList<>();
    private final Queue<KeyedTask<String, String>> started = new ConcurrentLinkedQueue<>();
    private final Queue<KeyedTask<String, String>> reported = new ConcurrentLinkedQueue<>();
    private final Map<String, CountDownLatch> finishes = new ConcurrentHashMap<>();
    private final Semaphore returns = new Semaphore(0);

    private final Handler<String, String, String> handler = new Handler<>() {
        @Override
        public String process(String key, String value) throws InterruptedException {
            var finish = new CountDownLatch(1);
            finishes.put(key, finish);
            started.add(new KeyedTask<>(key, value));
            finish.await();
            returns.release();
            return value;
        }

        @Override
        public void timedOut(String key, String value) {
            reported.add(new KeyedTask<>(key, value));
        }
    };

    private Random random;
    private KeyedQueueModel model;
    private KeyedQueue<String, String, String> queue;

    static IntStream seeds() {
        return IntStream.range(0, 24);
    }

    @Tag("once")
    @ParameterizedTest
    @MethodSource("seeds")
    void aQueueDoesWhatItsModelDoes(int seed) throws InterruptedException {
        random = new Random(seed);
        var settings = new KeyedQueueModel.Settings(3 + seed % 4, 1 + seed % 3, 10 * SECOND, seed / 12 % 2 == 0);
        model = new KeyedQueueModel(settings);
        KeyedQueueBuilder builder = KeyedQueue.in(group)
                .capacity(settings.capacity())
                .limit(settings.limit())
                .timeout(ofNanos(settings.timeout()));
        queue = settings.merges() ? builder.buildMerging(String::concat, handler) : builder.build(handler);

        try {
            for (int step = 0; step < STEPS; step++) {
                if (step == STEPS - 10) {
                    closeNow();
                } else {
                    operate(step);
                }
                advance(0);
                assertAgreement();
            }
            setPaused(false);
            while (!model.running.isEmpty()) {
                finishOne();
            }
            advance(0);
            assertAgreement();
        } catch (AssertionError disagreement) {
            throw new AssertionError(settings + " after " + history + disagreement.getMessage(), disagreement);
        }
        assertThat(issued).allMatch(one -> one.ticket.isDone());
        assertThat(failures.reported()).isEmpty();
    }

    private void operate(int step) throws InterruptedException {
        String key = "k" + random.nextInt(KEYS);
        String value = "v" + step;
        switch (random.nextInt(20)) {
            case 0, 1, 2, 3, 4 -> add(key, value, 0);
            case 5, 6 -> add(key, value, KeyedQueueModel.UNTIL_MARKED);
            // The odd nanoseconds keep two holds from ending at once, when either task might start.
            case 7, 8 -> add(key, value, random.nextInt(12) * SECOND + step + 1);
            case 9, 10 -> assertSame("markReady " + key, queue.markReady(key), model.markReady(key));
            case 11 -> assertSame("remove " + key, queue.remove(key), model.remove(key));
            case 12 -> cancelOne();
            case 13, 14 -> advance((1 + random.nextInt(5)) * SECOND);
            case 15 -> setPaused(!group.isPaused() && random.nextBoolean());
            case 16 -> {
                if (random.nextInt(4) == 0) {
                    assertSame("discardPending", queue.discardPending(), model.discardPending());
                }
            }
            default -> finishOne();
        }
    }

    private void add(String key, String value, long hold) {
        Priority priority = List.of(HIGH, NORMAL, LOW).get(random.nextInt(3));
        Ticket<String> ticket = hold == 0
                ? queue.add(key, value, priority)
                : hold == KeyedQueueModel.UNTIL_MARKED
                        ? queue.addHeld(key, value, priority)
                        : queue.addHeld(key, value, ofNanos(hold), priority);
        KeyedQueueModel.Answer answer = model.add(key, value, hold, priority);
        assertSame("add " + List.of(key, value, hold, priority), ticket.admission(), answer.admission());
        if (ticket.isAccepted()) {
            issued.add(new Issued(ticket, answer.task()));
        }
    }

    private void cancelOne() {
        if (!issued.isEmpty()) {
            Issued recent = issued.get(Math.max(0, issued.size() - 1 - random.nextInt(6)));
            assertSame("cancel " + recent.task.value, recent.ticket.cancel(false), model.cancel(recent.task));
        }
    }

    private void finishOne() throws InterruptedException {
        if (!model.running.isEmpty()) {
            KeyedQueueModel.Task task = model.running.get(random.nextInt(model.running.size()));
            history.add("finish " + task.key);
            model.finish(task);
            finishes.remove(task.key).countDown();
            returns.acquire();
        }
    }

    private void setPaused(boolean paused) {
        history.add(paused ? "pause" : "resume");
        model.setPaused(paused);
        if (paused) {
            group.pause();
        } else {
            group.resume();
        }
    }

    private void closeNow() {
        history.add("closeNow");
        int ready = model.counts().ready();
        List<KeyedTask<String, String>> expected = model.closeNow();
        List<KeyedTask<String, String>> left = queue.closeNow();
        assertThat(left).containsExactlyInAnyOrderElementsOf(expected);
        assertThat(left.subList(0, ready)).isEqualTo(expected.subList(0, ready));
    }

    private void advance(long nanos) {
        if (nanos > 0) {
            history.add("advance " + ofNanos(nanos));
        }
        clock.advance(ofNanos(nanos));
        model.advance(nanos);
    }

    private void assertSame(String operation, Object actual, Object expected) {
        history.add(operation);
        assertThat(actual).isEqualTo(expected);
    }

    private void assertAgreement() {
        assertThat(started).as("started").containsExactlyInAnyOrderElementsOf(model.started);
        assertThat(reported).as("timed out").containsExactlyInAnyOrderElementsOf(model.reported);
        assertThat(queue.counts()).isEqualTo(model.counts());
        for (int key = 0; key < KEYS; key++) {
            assertThat(queue.peek("k" + key)).isEqualTo(model.peek("k" + key));
        }
        List.of(started, reported, model.started, model.reported).forEach(calls -> calls.clear());
        issued.forEach(KeyedQueuePropertiesTest::assertFate);
        issued.subList(0, Math.max(0, issued.size() - 6)).removeIf(old -> old.ticket.isDone());
    }

    private static void assertFate(Issued one) {
        switch (one.task.fate) {
            case OPEN -> assertThat(one.ticket).isNotDone();
            case PROCESSED -> KeyedQueueFixture.assertResult(one.ticket, one.task.value);
            case TIMED_OUT -> assertTimedOut(one.ticket);
            case CANCELLED -> assertThat(one.ticket).isCancelled();
        }
    }
}
