package dev.millpond.keyed;

import static dev.millpond.support.Tasks.NOTHING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millpond.Group;
import dev.millpond.Job;
import dev.millpond.support.Fixture;
import dev.millpond.support.Step;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Bad arguments, and keys whose methods throw. */
class KeyedExecutorAndRepliesInputTest extends Fixture {
    private static final Duration HOUR = Duration.ofHours(1);

    private final Group group = pool(0, 2).group("orders").build();
    private final IllegalStateException broken = new IllegalStateException("broken key");

    /** All have one hash, so a look-up calls equals. */
    private final class Key {
        volatile boolean hashThrows;
        volatile boolean equalsThrows;

        @Override
        public int hashCode() {
            if (hashThrows) {
                throw broken;
            }
            return 1;
        }

        @Override
        public boolean equals(Object other) {
            if (equalsThrows) {
                throw broken;
            }
            return this == other;
        }
    }

    private Key brokenKey(boolean inHash) {
        var key = new Key();
        key.hashThrows = inHash;
        key.equalsThrows = true;
        return key;
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void whatAKeyThrowsComesOutOfTheSubmissionWhichTakesNoPlace(boolean inHash) throws Exception {
        KeyedExecutor<Key> executor = KeyedExecutor.in(group).capacity(2).build();
        var runs = new AtomicInteger();
        Key bad = brokenKey(inHash);
        group.pause();
        executor.execute(new Key(), runs::incrementAndGet);

        assertThrowsBroken(
                () -> executor.execute(bad, runs::incrementAndGet),
                () -> executor.offer(bad, runs::incrementAndGet),
                () -> executor.submit(bad, runs::incrementAndGet),
                () -> executor.submitAsync(bad, () -> CompletableFuture.completedFuture(runs.incrementAndGet())));

        executor.execute(new Key(), runs::incrementAndGet);
        finish(group);
        assertThat(runs).hasValue(2);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void whatAKeyThrowsComesOutOfTheCallAndEndsNoExpectation(boolean inHash) {
        Replies<Key, String> replies = Replies.in(group);
        var good = new Key();
        Key bad = brokenKey(inHash);
        replies.expect(good, HOUR);

        assertThrowsBroken(
                () -> replies.expect(bad, HOUR),
                () -> replies.complete(bad, "reply"),
                () -> replies.fail(bad, new IOException("reset")));

        assertThat(replies.size()).isEqualTo(1);
        assertThat(replies.complete(good, "reply")).isTrue();
    }

    @Test
    void keysThatBreakOnceAcceptedStillRunAndCanBeCancelledAndFailed() throws Exception {
        KeyedExecutor<Key> executor = KeyedExecutor.in(group).build();
        Replies<Key, String> replies = Replies.in(group);
        List<Key> keys = Stream.generate(Key::new).limit(20).toList();
        group.pause();
        List<Job<String>> jobs =
                keys.stream().map(key -> executor.submit(key, () -> "ran")).toList();
        List<Ticket<String>> tickets =
                keys.stream().map(key -> replies.expect(key, HOUR)).toList();
        for (Key key : keys) {
            key.hashThrows = true;
            key.equalsThrows = true;
        }

        assertThat(jobs.get(0).cancel(false)).isTrue();
        assertThat(tickets.get(0).cancel(false)).isTrue();
        assertThat(replies.failAll(new IOException("reset"))).isEqualTo(19);
        finish(group);

        for (Job<String> job : jobs.subList(1, 20)) {
            assertThat(job.get()).isEqualTo("ran");
        }
    }

    @Test
    void nullsAreRefusedByNameAndChangeNothing() {
        KeyedExecutorBuilder builder = KeyedExecutor.in(group);
        KeyedExecutor<String> executor = builder.build();
        Replies<String, String> replies = Replies.in(group);
        group.pause();
        replies.expect("a", HOUR);

        assertRefusesNull("group", () -> KeyedExecutor.in(null), () -> Replies.in(null));
        assertRefusesNull("name", () -> builder.name(null));
        assertRefusesNull("gap", () -> builder.gap(null));
        assertRefusesNull("timeout", () -> replies.expect("b", null));
        assertRefusesNull(
                "key",
                () -> executor.execute(null, NOTHING),
                () -> executor.offer(null, NOTHING),
                () -> executor.submit(null, () -> 1),
                () -> replies.expect(null, HOUR),
                () -> replies.complete(null, "reply"));
        assertRefusesNull(
                "task",
                () -> executor.execute("a", null),
                () -> executor.offer("a", null),
                () -> executor.submit("a", null),
                () -> executor.submitAsync("a", null));
        assertRefusesNull(
                "cause", () -> replies.fail("a", null), () -> replies.failAll(null), () -> replies.close(null));

        assertThat(executor.pending()).isZero();
        assertThat(replies.size()).isEqualTo(1);
        assertThat(replies.isClosed()).isFalse();
    }

    @Test
    void settingsOutOfRangeAreRefusedByName() {
        KeyedExecutorBuilder builder = KeyedExecutor.in(group);
        Map<String, Step> settings = Map.of(
                "capacity", () -> builder.capacity(0),
                "capacityPerKey", () -> builder.capacityPerKey(0),
                "gap", () -> builder.gap(Duration.ofNanos(-1)),
                "name", () -> builder.name(" "));

        settings.forEach((name, setting) ->
                assertThatIllegalArgumentException().isThrownBy(setting::run).withMessageContaining(name));
        assertThat(builder.build().name()).isEqualTo("orders");
    }

    private void assertThrowsBroken(Step... calls) {
        for (Step call : calls) {
            assertThatThrownBy(call::run).isSameAs(broken);
        }
    }

    private static void assertRefusesNull(String name, Step... calls) {
        for (Step call : calls) {
            assertThatNullPointerException().isThrownBy(call::run).withMessageContaining(name);
        }
    }
}
