package dev.millpond;

import static dev.millpond.Cancellation.CANCELLED;
import static dev.millpond.support.Eventually.awaitCollected;
import static dev.millpond.support.Eventually.eventually;
import static dev.millpond.support.Tasks.NOTHING;
import static dev.millpond.support.Tasks.named;
import static java.time.Duration.ZERO;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millpond.support.Gate;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CapacityTest extends GroupContract {
    private final AtomicInteger runs = new AtomicInteger();
    private final Runnable counted = runs::incrementAndGet;

    @Test
    void exactlyThatManyTasksWaitAndEveryJdkMethodRefusesTheNext() throws Exception {
        Gate gate = fill(3);
        List<Callable<Integer>> tasks = List.of(runs::incrementAndGet);
        List<ThrowingCallable> calls = List.of(
                () -> group.execute(counted),
                () -> group.submit(counted),
                () -> group.submit(counted, "result"),
                () -> group.submit(tasks.get(0)),
                () -> group.schedule(counted, 0, SECONDS),
                () -> group.invokeAll(tasks),
                () -> group.invokeAny(tasks),
                () -> group.task(counted).submit());
        assertThat(calls).allSatisfy(call -> assertThatThrownBy(call).isInstanceOf(RejectedExecutionException.class));

        assertThat(group.snapshot().pending()).isEqualTo(3);
        assertThat(group.snapshot().refused()).isEqualTo(calls.size());
        gate.open();
        finish(group);
        assertThat(runs).hasValue(3);
    }

    @Test
    void theRefusalNamesTheGroupAndItsCounts() {
        fill(17);
        assertThatThrownBy(() -> group.execute(NOTHING))
                .hasMessageContainingAll(group.name(), "capacity", "17 pending", subject.parallelism() + " running");
    }

    @Test
    void offerSaysWhetherItWasAcceptedAndARefusedTaskNeverRuns() throws Exception {
        Gate gate = saturate();
        group.setCapacity(2);
        assertThat(group.offer(counted)).isTrue();
        Optional<Job<String>> accepted = group.task(() -> "result").offer();
        assertThat(group.offer(counted)).isFalse();
        assertThat(group.task(counted).offer()).isEmpty();

        gate.open();
        finish(group);
        assertThat(group.offer(counted)).isFalse();
        assertThat(group.task(counted).offer()).isEmpty();
        assertThat(accepted.orElseThrow().get()).isEqualTo("result");
        assertThat(runs).hasValue(1);
    }

    @Test
    void delayedTasksTakeNoPlaceAndComeDueInAFullGroup() throws Exception {
        group.postAfter(ofSeconds(1), counted);
        Gate gate = fill(1);
        group.schedule(counted, 1, SECONDS);
        clock.advance(ofSeconds(2));
        eventually(() -> assertThat(group.snapshot().pending()).isEqualTo(3));

        group.setCapacity(2);
        assertThat(group.offer(counted)).isTrue();
        gate.open();
        finish(group);
        assertThat(runs).hasValue(4);
    }

    @Test
    void tasksOfChildGroupsCountAgainstIt() {
        Group child = group.group("child").capacity(100).build();
        saturate();
        group.setCapacity(2);

        assertThat(child.capacity()).isEqualTo(2);
        assertThat(child.offer(NOTHING)).isTrue();
        assertThat(group.offer(NOTHING)).isTrue();
        assertThat(child.offer(NOTHING)).isFalse();
        assertThat(group.offer(NOTHING)).isFalse();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aCancelledOrExpiredTaskFreesItsPlaceAndItsPayloadAtOnce(boolean expire) {
        fill(1);
        group.setCapacity(2);
        // Taken out again, since a local variable would keep it alive.
        List<Runnable> payload = new ArrayList<>(List.of(named("payload", NOTHING)));
        var watched = new WeakReference<>(payload.get(0));
        Job<?> job = group.task(payload.remove(0)).maxQueueWait(ofSeconds(1)).submit();
        assertThat(group.offer(NOTHING)).isFalse();

        if (expire) {
            clock.advance(ofSeconds(2));
            assertThatThrownBy(job::get).hasCauseInstanceOf(TimeoutException.class);
        } else {
            job.cancel(false);
        }
        assertThat(group.offer(NOTHING)).isTrue();
        awaitCollected(watched);
        assertThat(job.isDone()).isTrue();
    }

    @Test
    void aPostThatIsCancelledFreesItsPlace() {
        saturate();
        group.setCapacity(1);
        for (int i = 0; i < 3; i++) {
            assertThat(group.cancel(group.post(NOTHING))).isEqualTo(CANCELLED);
        }
    }

    @Test
    void aLowerCapacityKeepsWhatWasAcceptedAndAHigherOneAdmitsMore() throws Exception {
        Gate gate = fill(3);
        group.setCapacity(1);
        assertThat(group.capacity()).isOne();
        assertThat(group.offer(counted)).isFalse();

        group.setCapacity(4);
        assertThat(group.offer(counted)).isTrue();
        assertThat(group.offer(counted)).isFalse();
        group.setCapacity(Group.UNLIMITED);
        assertThat(group.offer(counted)).isTrue();
        gate.open();
        finish(group);
        assertThat(runs).hasValue(5);
    }

    @Test
    void aSeriesWithNoInitialDelayTakesNoPlace() {
        fill(1);
        group.scheduleAtFixedRate(NOTHING, 0, 1, SECONDS);
        group.scheduleWithFixedDelay(NOTHING, 0, 1, SECONDS);
        group.task(NOTHING).after(ZERO).every(ofSeconds(1)).post();

        group.setCapacity(2);
        assertThat(group.offer(NOTHING)).isTrue();
        assertThat(group.offer(NOTHING)).isFalse();
    }

    /** Sets the capacity and reaches it. */
    private Gate fill(int capacity) {
        Gate gate = saturate();
        group.setCapacity(capacity);
        for (int i = 0; i < capacity; i++) {
            group.execute(counted);
        }
        return gate;
    }
}
