package dev.millpond;

import static dev.millpond.support.Eventually.eventually;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.millpond.support.Gate;
import dev.millpond.support.Step;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** When a callback that waits for a job of its own group runs that job itself, and when it does not. */
class GroupNestedWaitTest extends SizingFixture {
    private final Pool pool = pool(6, 6);
    private final AtomicInteger runs = new AtomicInteger();
    private final Callable<Integer> counted = runs::incrementAndGet;

    @ParameterizedTest
    @EnumSource
    void atTheLimitTheWaiterRunsTheJobAndNothingElse(NestedWait wait) throws Exception {
        assertRunsOnlyItsOwnJob(withOnePlaceLeft(pool.group("limited")), wait);
    }

    @ParameterizedTest
    @EnumSource
    void soItDoesAtAParentsLimit(NestedWait wait) throws Exception {
        assertRunsOnlyItsOwnJob(
                withOnePlaceLeft(pool.group("parent")).group("child").build(), wait);
    }

    @ParameterizedTest
    @EnumSource
    void soItDoesAtThePoolsLimit(NestedWait wait) throws Exception {
        pool.setLimit(2);
        occupy(pool, 1);
        assertRunsOnlyItsOwnJob(pool, wait);
    }

    @ParameterizedTest
    @EnumSource
    void soItDoesAtThePoolsMaximum(NestedWait wait) throws Exception {
        assertRunsOnlyItsOwnJob(withOneFreeWorker().group("unlimited").build(), wait);
    }

    @ParameterizedTest
    @EnumSource
    @EnabledForJreRange(min = JRE.JAVA_21)
    void soItDoesOnAVirtualThread(NestedWait wait) throws Exception {
        assertRunsOnlyItsOwnJob(withOnePlaceLeft(pool.group("virtual").virtualThreads(true)), wait);
    }

    @ParameterizedTest
    @EnumSource
    void belowTheLimitAnotherWorkerRunsTheJob(NestedWait wait) throws Exception {
        Group group = pool.group("limited").limit(2).build();
        awaitIdle(pool);
        inside(group, () -> assertThat(wait.on(group, Thread::currentThread)).isNotSameAs(Thread.currentThread()));
    }

    @Test
    void aTreeOfWaitsFarWiderThanTheLimitEnds() throws Exception {
        Group group = pool.group("limited").limit(3).build();
        assertThat(group.submit(() -> leaves(group, 8)).get()).isEqualTo(256);
    }

    @Test
    void aDelayedJobIsRunByItsWaiterOnceItIsDue() throws Exception {
        Group group = withOnePlaceLeft(pool.group("limited"));
        inside(group, () -> {
            Job<Thread> delayed = group.schedule(Thread::currentThread, 20, MILLISECONDS);
            assertThat(delayed.get()).isSameAs(Thread.currentThread());
            assertThat(delayed.getDelay(NANOSECONDS)).isNotPositive();
        });
    }

    @Test
    void aTimedWaitRunsNothing() throws Exception {
        Group group = withOnePlaceLeft(pool.group("limited"));
        inside(group, () -> {
            assertThatThrownBy(() -> group.submit(counted).get(10, MILLISECONDS))
                    .isInstanceOf(TimeoutException.class);
            assertThat(runs).hasValue(0);
        });
    }

    @Test
    void aPausedGroupsJobWaitsForTheResume() throws Exception {
        Group group = withOnePlaceLeft(pool.group("limited"));
        Job<Integer> outer = group.submit(() -> {
            group.pause();
            return group.submit(counted).get();
        });
        assertStaysPending(group, outer);

        group.resume();
        assertThat(outer.get()).isOne();
    }

    @Test
    void aJobOfAnotherGroupIsLeftToThatGroup() throws Exception {
        Group other = pool.group("other").limit(2).build();
        Gate otherIsFull = occupy(other, 2);
        Job<Boolean> ranItself = withOnePlaceLeft(pool.group("limited"))
                .submit(() -> other.submit(Thread::currentThread).get().equals(Thread.currentThread()));
        assertStaysPending(other, ranItself);

        otherIsFull.open();
        assertThat(ranItself.get()).isFalse();
    }

    @Test
    void theJobHasItsOwnContextAndIdAndTheWaitersComeBack() throws Exception {
        var user = new ThreadLocal<String>();
        Group group = withOnePlaceLeft(pool.group("limited").context(() -> {
            String captured = user.get();
            return () -> {
                String before = user.get();
                user.set(captured);
                return () -> user.set(before);
            };
        }));
        var seen = new CompletableFuture<List<Object>>();
        Callable<List<Object>> look =
                () -> List.of(user.get(), group.currentCallback().id());
        long id = group.task(() -> {
                    user.set("submitter");
                    Job<List<Object>> inner = group.submit(look);
                    user.set("waiter");
                    return seen.complete(List.of(inner.get(), look.call()));
                })
                .post();

        assertThat(seen.get())
                .containsExactly(List.of("submitter", OptionalLong.empty()), List.of("waiter", OptionalLong.of(id)));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anInterruptReachesOnlyTheJobThatItWasMeantFor(boolean forTheWaiter) throws Exception {
        Group group = withOnePlaceLeft(pool.group("limited"));
        Gate insideInner = gate();
        var inner = new CompletableFuture<Job<?>>();
        var waiterWasInterrupted = new CompletableFuture<Boolean>();
        Job<?> outer = group.submit(() -> {
            inner.complete(group.submit(insideInner::hold));
            Throwable thrown = catchThrowable(inner.join()::get);
            waiterWasInterrupted.complete(thrown instanceof InterruptedException || Thread.interrupted());
        });
        insideInner.awaitArrivals(1);

        if (forTheWaiter) {
            outer.cancel(true);
            insideInner.open();
        } else {
            inner.get().cancel(true);
        }
        assertThat(waiterWasInterrupted.get()).isEqualTo(forTheWaiter);
        assertThat(insideInner.interrupts()).isEqualTo(forTheWaiter ? 0 : 1);
    }

    @Test
    void aJobThatItsWaiterRanIsCountedOnceAndFreesItsRoom() throws Exception {
        Group group = withOnePlaceLeft(pool.group("limited").capacity(1));
        inside(group, () -> {
            for (int i = 1; i <= 3; i++) {
                assertThat(group.submit(counted).get()).isEqualTo(i);
            }
        });
        eventually(() -> assertThat(group.snapshot())
                .extracting(Snapshot::accepted, Snapshot::completed, Snapshot::pending, Snapshot::busyWorkers)
                .containsExactly(5L, 4L, 0L, 1));
    }

    @ParameterizedTest
    @EnumSource
    void aLoopRefusesTheWaitRatherThanBreakItsOrder(NestedWait wait) throws Exception {
        for (GroupBuilder builder :
                List.of(pool.group("loop").limit(1), pool.group("loop").pinned("device"))) {
            Group loop = builder.build();
            runs.set(0);
            inside(loop, () -> {
                assertThatIllegalStateException()
                        .isThrownBy(() -> wait.on(loop, counted))
                        .withMessageContaining("loop");
                assertThat(runs).hasValue(0);
            });
            finish(loop);
        }
    }

    @Test
    void aLoopAllowsAWaitOnAJobThatHasEndedOrIsAnotherLoops() throws Exception {
        Group loop = pool.group("loop").limit(1).build();
        Group other = pool.group("other").limit(1).build();
        Job<String> earlier = loop.submit(() -> "earlier");
        inside(loop, () -> {
            assertThat(earlier.get()).isEqualTo("earlier");
            assertThat(other.submit(() -> "other").get()).isEqualTo("other");
        });
    }

    private Group withOnePlaceLeft(GroupBuilder builder) {
        Group group = builder.limit(2).build();
        occupy(group, 1);
        return group;
    }

    private void assertRunsOnlyItsOwnJob(Group group, NestedWait wait) throws Exception {
        inside(group, () -> {
            group.submit(counted);
            assertThat(wait.on(group, Thread::currentThread)).isSameAs(Thread.currentThread());
            assertThat(runs).hasValue(0);
        });
    }

    /** Waits until the group is at its limit with one task pending, which the waiter must then not get past. */
    private static void assertStaysPending(Group group, Job<?> waiter) {
        eventually(() -> assertThat(group.snapshot())
                .extracting(Snapshot::busyWorkers, Snapshot::pending)
                .containsExactly(2, 1L));
        assertThatThrownBy(() -> waiter.get(20, MILLISECONDS)).isInstanceOf(TimeoutException.class);
    }

    private static void inside(Group group, Step step) throws Exception {
        group.submit(() -> {
                    step.run();
                    return null;
                })
                .get();
    }

    private static int leaves(Group group, int depth) throws Exception {
        if (depth == 0) {
            return 1;
        }
        Job<Integer> left = group.submit(() -> leaves(group, depth - 1));
        Job<Integer> right = group.submit(() -> leaves(group, depth - 1));
        return left.get() + right.get();
    }
}
