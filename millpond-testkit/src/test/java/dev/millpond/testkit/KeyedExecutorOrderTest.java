package dev.millpond.testkit;

import static dev.millpond.support.Tasks.named;
import static dev.millpond.support.Tasks.throwing;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millpond.Group;
import dev.millpond.Job;
import dev.millpond.Pool;
import dev.millpond.keyed.KeyedExecutor;
import dev.millpond.support.Failures;
import dev.millpond.support.Gate;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Order within a key, and turns among keys. */
class KeyedExecutorOrderTest extends KeyedExecutorFixture {
    @InEveryVenue
    void aKeysTasksRunInOrderHoweverTheyWereSubmitted(Venue venue) throws Exception {
        KeyedExecutor<String> executor = KeyedExecutor.in(open(venue)).build();
        Gate gate = block(executor, "a");
        executor.execute("a", note("executed"));
        Job<String> submitted = executor.submit("a", noting("submitted"));
        assertThat(executor.offer("a", note("offered"))).isTrue();
        Job<String> async = executor.submitAsync(
                "a", () -> CompletableFuture.completedFuture(noting("async").call()));
        executor.execute("a", note("last"));

        clock.advance(LIMIT);
        assertThat(events).isEmpty();
        assertThat(executor.pending()).isEqualTo(5);
        release(gate);

        assertThat(events)
                .containsExactly(
                        "executed at PT10S",
                        "submitted at PT10S",
                        "offered at PT10S",
                        "async at PT10S",
                        "last at PT10S");
        assertThat(submitted.get()).isEqualTo("submitted");
        assertThat(async.get()).isEqualTo("async");
        assertThat(executor.pending()).isZero();
    }

    @Test
    void keysThatBecomeReadyTogetherRunInParallel() {
        Group group = group().build();
        KeyedExecutor<String> executor = KeyedExecutor.in(group).build();
        Gate gate = gate();
        group.pause();
        List.of("a", "a", "b", "b", "c").forEach(key -> executor.execute(key, gate::hold));

        group.resume();
        clock.runDue();

        assertThat(gate.arrivals()).isEqualTo(3);
    }

    @Test
    void keysAreComparedByEqualsAndNotByIdentityOrHash() {
        KeyedExecutor<String> executor = KeyedExecutor.in(group().build()).build();
        assertThat("Aa").hasSameHashCodeAs("BB");
        block(executor, "Aa");

        executor.execute(String.valueOf(new char[] {'A', 'a'}), say("equal"));
        executor.execute("BB", say("colliding"));
        clock.runDue();

        assertThat(events).containsExactly("colliding");
    }

    @InEverySerialVenue
    void keysTakeTurnsSoAHotKeyHoldsUpNoOther(Venue venue) {
        Group group = open(venue);
        KeyedExecutor<String> executor = KeyedExecutor.in(group).build();
        Gate gate = block(venue, group);
        for (String task : List.of("a1", "a2", "a3", "a4", "b1", "b2", "c1")) {
            executor.execute(task.substring(0, 1), say(task));
        }

        release(gate);

        assertThat(events).containsExactly("a1", "b1", "c1", "a2", "b2", "a3", "a4");
    }

    @InEveryVenue
    void aKeyGoesOnAfterAThrowThatIsReportedUnlessAJobHoldsIt(Venue venue) {
        KeyedExecutor<String> executor = KeyedExecutor.in(open(venue)).build();
        var unseen = new AssertionError("unseen");
        var held = new IOException("held");
        Gate gate = block(executor, "a");
        executor.execute("a", named("thrower", throwing(unseen)));
        Future<?> job = executor.submit("a", () -> {
            throw held;
        });
        executor.execute("a", say("next"));

        release(gate);

        assertThat(events).containsExactly("next");
        assertThat(failures.reported()).containsExactly(new Failures.Failure("thrower", unseen));
        assertThatThrownBy(job::get).cause().isSameAs(held);
    }

    @Test
    void aTaskThatSubmitsToItsOwnKeyEndsBeforeThatStarts() {
        KeyedExecutor<String> executor = KeyedExecutor.in(group().build()).build();
        Gate gate = gate();
        executor.execute("a", () -> {
            executor.execute("a", say("inner"));
            gate.hold();
            events.add("outer");
        });
        clock.runDue();

        release(gate);

        assertThat(events).containsExactly("outer", "inner");
    }

    @Test
    void theSurvivorsOfManyCancelsKeepTheirOrder() {
        KeyedExecutor<String> executor = KeyedExecutor.in(group().build()).build();
        Gate gate = block(executor, "a");
        List<Job<Boolean>> jobs = IntStream.range(0, 200)
                .mapToObj(i -> executor.submit("a", () -> events.add("#" + i)))
                .toList();
        executor.execute("a", say("plain"));
        IntStream.range(0, 200)
                .filter(i -> i % 50 != 7)
                .forEach(i -> jobs.get(i).cancel(false));
        assertThat(executor.pending()).isEqualTo(5);

        release(gate);

        assertThat(events).containsExactly("#7", "#57", "#107", "#157", "plain");
    }

    @InEveryVenue
    void anAsynchronousTaskKeepsItsKeysTurnUntilItsStageEnds(Venue venue) throws Exception {
        Group group = open(venue);
        KeyedExecutor<String> executor = KeyedExecutor.in(group).build();
        var stage = new CompletableFuture<String>();
        Future<String> job = executor.submitAsync("a", () -> stage);
        executor.execute("a", note("next"));

        clock.advance(LIMIT);
        assertThat(job).isNotDone();
        assertThat(executor.drain(Duration.ZERO)).isFalse();
        stage.complete("reply");
        clock.runDue();

        assertThat(job.get()).isEqualTo("reply");
        assertThat(events).containsExactly("next at PT10S");
        assertThat(executor.drain(Duration.ZERO)).isTrue();
        assertBalanced(group.snapshot());
    }

    @Test
    void stagesHoldPlacesUnderTheLimitButNoThread() {
        Pool pool = onClock(1);
        KeyedExecutor<String> executor =
                KeyedExecutor.in(pool.group("calls").limit(3).build()).build();
        List<CompletableFuture<String>> stages =
                Stream.of("a", "b", "c").map(key -> holdTurn(executor, key)).toList();
        assertThat(executor.pending()).isZero();

        executor.execute("d", say("fourth key"));
        pool.execute(say("other work"));
        clock.runDue();
        assertThat(events).containsExactly("other work");

        stages.forEach(stage -> stage.complete("reply"));
        clock.runDue();
        assertThat(events).containsExactly("other work", "fourth key");
    }

    @Test
    void aKeyGoesOnWhenAStageFailsIsMissingOrIsNeverMade() {
        KeyedExecutor<String> executor = KeyedExecutor.in(group().build()).build();
        var cause = new IOException("reset");
        var stage = new CompletableFuture<String>();
        Job<String> failed = executor.submitAsync("a", () -> stage);
        Job<String> missing = executor.submitAsync("a", () -> null);
        Job<String> thrown = executor.submitAsync("a", () -> {
            throw cause;
        });
        executor.execute("a", say("next"));
        clock.runDue();

        stage.completeExceptionally(cause);
        clock.runDue();

        assertThat(events).containsExactly("next");
        assertThatThrownBy(failed::get).cause().isSameAs(cause);
        assertThatThrownBy(missing::get).hasCauseInstanceOf(NullPointerException.class);
        assertThatThrownBy(thrown::get).cause().isSameAs(cause);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void cancellingAnAsynchronousTaskDoesNotPassItsTurnOnEarly(boolean interrupts) {
        KeyedExecutor<String> executor = KeyedExecutor.in(group().build()).build();
        var stage = new CompletableFuture<String>();
        Future<String> job = executor.submitAsync("a", () -> stage);
        executor.execute("a", note("next"));
        clock.runDue();

        assertThat(job.cancel(interrupts)).isTrue();
        clock.advance(LIMIT);
        stage.complete("late");
        clock.runDue();

        assertThat(events).containsExactly("next at PT10S");
    }
}
