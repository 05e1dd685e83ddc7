package dev.millpond.testkit;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.millpond.Group;
import dev.millpond.Job;
import dev.millpond.keyed.KeyedExecutor;
import dev.millpond.support.Step;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;

/** A wait never runs a keyed task out of its turn. Where it would have to, it throws. */
class KeyedExecutorNestedWaitTest extends KeyedExecutorFixture {
    @InEveryVenue
    void aWaitForALaterTaskOfTheSameKeyThrowsAndThatTaskStillRuns(Venue venue) {
        KeyedExecutor<String> executor = KeyedExecutor.in(open(venue)).build();

        Job<String> outer =
                executor.submit("a", () -> executor.submit("a", noting("inner")).get());
        clock.runDue();

        assertRefusedAndInnerStillRuns(outer);
    }

    @Test
    void aWaitForAnotherKeySucceedsWhileThereIsRoom() throws Exception {
        KeyedExecutor<String> executor =
                KeyedExecutor.in(group().limit(2).build()).build();

        Job<String> outer =
                executor.submit("a", () -> executor.submit("b", noting("inner")).get());
        clock.runDue();

        assertThat(outer.get()).isEqualTo("inner");
    }

    @InEveryVenue
    void aWaitForAnotherKeyThrowsAtTheLimitOrTheMaximum(Venue venue) {
        KeyedExecutor<String> executor = KeyedExecutor.in(open(venue)).build();
        for (int i = 1; i < venue.width; i++) {
            block(executor, "blocked " + i);
        }

        Job<String> outer =
                executor.submit("a", () -> executor.submit("b", noting("inner")).get());
        clock.runDue();

        assertRefusedAndInnerStillRuns(outer);
    }

    @InEverySerialVenue
    void anOrdinaryTaskThatHoldsTheOnlyPlaceCannotWaitForAKeyedOne(Venue venue) {
        Group group = open(venue);
        KeyedExecutor<String> executor = KeyedExecutor.in(group).build();

        Job<String> outer =
                group.submit(() -> executor.submit("a", noting("inner")).get());
        clock.runDue();

        assertRefusedAndInnerStillRuns(outer);
    }

    @Test
    void aKeyedTaskAtTheLimitRunsAnOrdinaryOneItselfAndKeepsItsTurnMeanwhile() throws Exception {
        Group group = group().limit(2).build();
        KeyedExecutor<String> executor = KeyedExecutor.in(group).build();
        block(executor, "blocked");
        Callable<String> ordinary = () -> executor.submit("a", noting("inner")).get();

        Job<Throwable> outer = executor.submit("a", () -> catchThrowable(group.submit(ordinary)::get));
        clock.runDue();

        assertThat(outer.get())
                .cause()
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContaining("behind it");
        assertThat(events).containsExactly("inner at PT0S");
    }

    @Test
    void aWaitAtTheLimitForATaskThatHasStartedIsAllowed() throws Exception {
        KeyedExecutor<String> executor =
                KeyedExecutor.in(group().limit(2).build()).build();
        var stage = new CompletableFuture<String>();
        Job<String> started = executor.submitAsync("a", () -> stage);
        clock.runDue();

        Job<String> outer = executor.submit("b", started::get);
        clock.runDue();
        stage.complete("reply");

        assertThat(outer.get()).isEqualTo("reply");
    }

    @Test
    void aTimedWaitForTheSameKeyJustTimesOut() {
        KeyedExecutor<String> executor = KeyedExecutor.in(group().build()).build();

        Job<String> outer =
                executor.submit("a", () -> executor.submit("a", noting("inner")).get(1, MILLISECONDS));

        assertThatThrownBy(outer::get).hasCauseInstanceOf(TimeoutException.class);
    }

    @Test
    void aTaskCannotWaitForItsOwnExecutorOrGroup() {
        Group group = group().build();
        KeyedExecutor<String> executor = KeyedExecutor.in(group).build();

        for (Step wait : List.<Step>of(executor::drain, executor::discardAndClose, group::drain, group::close)) {
            Future<Throwable> job = executor.submit("a", () -> catchThrowable(wait::run));
            clock.runDue();
            assertThat(job).succeedsWithin(Duration.ZERO).isInstanceOf(IllegalStateException.class);
        }
        assertThat(executor.isClosed()).isFalse();
    }

    private void assertRefusedAndInnerStillRuns(Future<?> waiter) {
        assertThatThrownBy(waiter::get)
                .cause()
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContaining("stage()");
        clock.runDue();
        assertThat(events).containsExactly("inner at PT0S");
    }
}
