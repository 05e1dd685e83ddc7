package dev.millpond;

import static dev.millpond.support.Eventually.awaitTermination;
import static dev.millpond.support.Eventually.eventually;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.millpond.support.Caller;
import dev.millpond.support.Gate;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Which callback is the current one, and for how long it belongs to its object. */
class CallbackScopeTest extends SizingFixture {
    private final Pool pool = pool(2, 2);
    private final List<String> events = new CopyOnWriteArrayList<>();

    @Test
    void thereIsNoneOutsideTheGroup() throws Exception {
        Group group = pool.group("billing").build();
        assertThatIllegalStateException().isThrownBy(pool::currentCallback);
        for (Group caller : List.of(pool, pool.group("sibling").build(), pool(1, 1))) {
            assertThat(caller.submit(() -> catchThrowable(group::currentCallback))
                            .get())
                    .isInstanceOf(IllegalStateException.class)
                    .hasMessageContaining("billing");
        }
    }

    @ParameterizedTest
    @EnumSource(CallbackKind.class)
    void aCallbackThatHasReturnedIsUnusableEvenOnItsOwnThread(CallbackKind kind) {
        Pool single = withOneFreeWorker();
        Callback former = kind.ask(single, callback -> callback);
        kind.ask(single, callback -> {
            CallbackTest.assertUnusable(former, "returned");
            return callback;
        });
    }

    @ParameterizedTest
    @EnumSource(names = {"EXECUTED", "SUBMITTED", "POSTED", "WORK_ITEM", "ALARM"})
    void aTaskThatItsWaiterRunsIsACallbackOfItsOwn(CallbackKind kind) throws Exception {
        Pool single = withOneFreeWorker();
        for (Group inner : List.of(single, single.group("inner").build())) {
            events.clear();
            kind.ask(single, outer -> {
                outer.onReturn(() -> events.add("outer action"));
                Callback nested = resultOf(inner.submit(() -> {
                    Callback callback = single.currentCallback();
                    assertThat(callback.group()).isSameAs(inner);
                    assertThat(callback.id()).isEmpty();
                    assertThat(callback.source()).isEmpty();
                    callback.onReturn(() -> events.add("inner action"));
                    return callback;
                }));
                CallbackTest.assertUnusable(nested, "returned");
                assertThat(single.currentCallback()).isSameAs(outer);
                assertThat(outer.group()).isSameAs(single);
                return events.add("outer body");
            });
            eventually(() -> assertThat(events).containsExactly("inner action", "outer body", "outer action"));
        }
    }

    @Test
    void suchATaskCanNeitherDrainNorDisassociateTheObjectThatWaitsForIt() {
        Pool single = withOneFreeWorker();
        Throwable refusal = CallbackKind.WORK_ITEM.ask(single, outer -> {
            CallbackSource work = outer.source().orElseThrow();
            return resultOf(single.submit(() -> {
                single.currentCallback().disassociate();
                return catchThrowable(work::drain);
            }));
        });
        assertThat(refusal).isInstanceOf(IllegalStateException.class);
    }

    @ParameterizedTest
    @EnumSource(ObjectKind.class)
    void disassociatingEndsADrainThatIsWaitingButNotThePoolsTermination(ObjectKind kind) throws Exception {
        Gate before = gate();
        Gate after = gate();
        CallbackSource object = kind.makeIn(pool, () -> {
            before.hold();
            pool.currentCallback().disassociate();
            after.hold();
        });
        ObjectKind.queue(object, 1);
        Caller<Boolean> drainer = Caller.blockedIn(() -> object.drain(ofHours(1)));
        before.open();
        assertThat(drainer.result()).isTrue();

        pool.shutdown();
        assertThat(pool.awaitTermination(5, MILLISECONDS)).isFalse();
        after.open();
        awaitTermination(pool);
    }

    @ParameterizedTest
    @EnumSource(ObjectKind.class)
    void aDisassociatedCallbackMayQueueDrainAndCloseItsOwnObject(ObjectKind kind) throws Exception {
        var runs = new AtomicInteger();
        CallbackSource object = kind.makeIn(pool, () -> {
            if (runs.incrementAndGet() == 1) {
                CallbackSource own = ObjectKind.queue(ObjectKind.current(pool), 2);
                pool.currentCallback().disassociate();
                events.add("threw " + catchThrowable(own::drain) + " after " + runs);
                events.add("threw " + catchThrowable(own::discardAndClose));
            }
        });
        ObjectKind.queue(object, 1);
        pool.drain();
        assertThat(events).containsExactly("threw null after 3", "threw null");
        assertThat(object.isClosed()).isTrue();
    }

    @ParameterizedTest
    @EnumSource(ObjectKind.class)
    void disassociatingTwiceDoesNotReleaseAnotherRun(ObjectKind kind) throws Exception {
        var runs = new AtomicInteger();
        Gate gate = gate();
        CallbackSource object = kind.makeIn(pool, () -> {
            if (runs.incrementAndGet() == 1) {
                pool.currentCallback().disassociate();
                gate.awaitArrivals(1);
                pool.currentCallback().disassociate();
            } else {
                gate.hold();
            }
        });
        ObjectKind.queue(object, 2);
        eventually(() -> assertThat(pool.snapshot().completed()).isOne());
        assertThat(object.drain(ofMillis(5))).isFalse();
        gate.open();
        object.drain();
    }

    @Test
    void inALoopTheNextCallbackStillWaitsForADisassociatedOne() throws Exception {
        Group loop = pool.group("loop").limit(1).build();
        Gate gate = gate();
        Work work = loop.work(() -> {
            loop.currentCallback().disassociate();
            gate.hold();
        });
        ObjectKind.queue(work, 2);
        gate.awaitArrivals(1);
        assertThat(work.drain(ofMillis(20))).isFalse();
        assertThat(gate.arrivals()).isOne();
    }

    private static <T> T resultOf(Job<T> job) {
        try {
            return job.get();
        } catch (Exception e) {
            throw new AssertionError(e);
        }
    }
}
