package dev.millpond;

import static dev.millpond.support.Eventually.awaitZero;
import static dev.millpond.support.Tasks.throwing;
import static java.time.Duration.ZERO;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.millpond.support.Failures;
import dev.millpond.support.Fixture;
import dev.millpond.support.Gate;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** What every kind of callback can learn of itself, and have done when it returns. */
@ParameterizedClass(name = "{0}")
@MethodSource("dev.millpond.GroupShape#onThisJvm")
class CallbackTest extends Fixture {
    private final Failures failures = new Failures();
    private final List<String> events = new CopyOnWriteArrayList<>();
    private final Group group;

    CallbackTest(GroupShape shape) {
        group = shape.makeIn(
                build(Pool.builder().threads(shape.workers, shape.workers).errorHandler(failures)));
    }

    @Test
    void aCallbackKnowsItsGroupAndHasOnlyTheDetailsOfItsKind() {
        for (CallbackKind kind : CallbackKind.values()) {
            Details seen = kind.ask(group, Details::new);
            assertThat(seen.group).as("%s", kind).isSameAs(group);
            assertThat(seen.name).as("%s", kind).isEmpty();
            assertThat(seen.missedTicks).as("%s", kind).isZero();
            assertThat(seen.id.isPresent())
                    .as("%s has an id", kind)
                    .isEqualTo(kind == CallbackKind.POSTED || kind == CallbackKind.POSTED_SERIES);
            assertThat(seen.source.isPresent())
                    .as("%s has an object", kind)
                    .isEqualTo(kind == CallbackKind.WORK_ITEM || kind == CallbackKind.ALARM);
        }
    }

    @Test
    void itKnowsItsIdNameAndObjectAndAnAncestorGivesTheSame() throws Exception {
        Group child = group.group("child").build();
        BlockingQueue<Details> seen = new LinkedBlockingQueue<>();
        Runnable look = () -> seen.add(new Details(group.currentCallback()));

        long id = child.task(look).name("invoice").post();
        assertThat(seen.take())
                .isEqualTo(new Details(child, OptionalLong.of(id), Optional.of("invoice"), Optional.empty(), 0));
        for (ObjectKind kind : ObjectKind.values()) {
            CallbackSource object = kind.makeIn(child, look);
            object.setName("flush");
            ObjectKind.queue(object, 1);
            assertThat(seen.take())
                    .isEqualTo(new Details(child, OptionalLong.empty(), Optional.of("flush"), Optional.of(object), 0));
        }
    }

    @Test
    void itIsOfNoUseOnAnotherThread() {
        for (CallbackKind kind : CallbackKind.values()) {
            var done = new CompletableFuture<Void>();
            var running = new CompletableFuture<Callback>();
            kind.start(group, () -> {
                running.complete(group.currentCallback());
                done.join();
            });
            try {
                assertUnusable(running.join(), "thread");
            } finally {
                done.complete(null);
            }
        }
    }

    @Test
    void itIsOfNoUseToALaterCallback() {
        for (CallbackKind kind : CallbackKind.values()) {
            Callback former = kind.ask(group, callback -> callback);
            Callback next = kind.ask(group, callback -> {
                assertUnusable(former, "Callback");
                return callback;
            });
            assertThat(next).isNotSameAs(former);
        }
    }

    @Test
    void returnActionsRunOnceEachLastFirstOnTheSameThreadAndBeforeADrainEnds() throws Exception {
        for (CallbackKind kind : CallbackKind.values()) {
            var lock = new ReentrantLock();
            runAndDrain(kind, () -> {
                group.currentCallback().onReturn(() -> events.add("first"));
                assertThat(lock.tryLock()).isTrue();
                group.currentCallback().onReturn(lock::unlock);
                group.currentCallback().onReturn(() -> events.add("last"));
                events.add("body");
            });
            assertThat(events).as("%s", kind).containsExactly("body", "last", "first");
            assertThat(lock.isLocked()).as("%s holds the lock", kind).isFalse();
        }
        assertThat(failures.reported()).isEmpty();
    }

    @Test
    void theyRunWhenTheCallbackThrows() throws Exception {
        for (CallbackKind kind : CallbackKind.values()) {
            runAndDrain(kind, () -> {
                group.currentCallback().onReturn(() -> events.add("released"));
                throw new IllegalStateException("broken");
            });
            assertThat(events).as("%s", kind).containsExactly("released");
        }
    }

    @Test
    void oneThatThrowsIsReportedAndTheOthersStillRun() throws Exception {
        List<Throwable> expected = new ArrayList<>();
        for (CallbackKind kind : CallbackKind.values()) {
            List<Throwable> causes = List.of(new IOException(kind.name()), new AssertionError(kind));
            runAndDrain(kind, () -> {
                Callback callback = group.currentCallback();
                callback.onReturn(() -> events.add("released"));
                callback.onReturn(throwing(causes.get(1))::run);
                callback.onReturn(throwing(causes.get(0))::run);
            });
            assertThat(events).as("%s", kind).containsExactly("released");
            expected.addAll(causes);
        }
        assertThat(failures.reported()).map(Failures.Failure::cause).isEqualTo(expected);
    }

    @Test
    void aJobAndAnObjectAreUnfinishedUntilTheirActionsHaveRun() throws Exception {
        Gate ofJob = gate();
        Job<?> job = group.submit(() -> group.currentCallback().onReturn(ofJob::hold));
        ofJob.awaitArrivals(1);
        assertThat(job.isDone()).isFalse();
        ofJob.open();
        job.get();

        Gate ofWork = gate();
        Work work = ObjectKind.queue(group.work(() -> group.currentCallback().onReturn(ofWork::hold)), 1);
        ofWork.awaitArrivals(1);
        assertThat(work.drain(ZERO)).isFalse();
        assertThat(group.drain(ZERO)).isFalse();
        ofWork.open();
        work.drain();
    }

    @Test
    void eachRunOfASeriesHasActionsOfItsOwn() throws Exception {
        var runs = new AtomicInteger();
        var thirdHasReturned = new CountDownLatch(3);
        Runnable body = () -> {
            int run = runs.incrementAndGet();
            group.currentCallback().onReturn(() -> {
                events.add("run " + run + " of " + runs);
                thirdHasReturned.countDown();
            });
        };
        group.scheduleWithFixedDelay(body, 0, 1, NANOSECONDS);
        awaitZero(thirdHasReturned);
        finish(group);
        assertThat(events).hasSize(runs.get()).startsWith("run 1 of 1", "run 2 of 2", "run 3 of 3");
    }

    private void runAndDrain(CallbackKind kind, Runnable body) throws InterruptedException {
        events.clear();
        var started = new CountDownLatch(1);
        kind.start(group, () -> {
            started.countDown();
            body.run();
        });
        awaitZero(started);
        group.drain();
    }

    static void assertUnusable(Callback callback, String reason) {
        assertThat(List.<ThrowingCallable>of(
                        callback::group,
                        callback::id,
                        callback::name,
                        callback::source,
                        callback::missedTicks,
                        callback::mayRunLong,
                        callback::disassociate,
                        () -> callback.onReturn(() -> {})))
                .allSatisfy(call ->
                        assertThatIllegalStateException().isThrownBy(call).withMessageContaining(reason));
    }

    private record Details(
            Group group, OptionalLong id, Optional<String> name, Optional<CallbackSource> source, long missedTicks) {
        Details(Callback callback) {
            this(callback.group(), callback.id(), callback.name(), callback.source(), callback.missedTicks());
        }
    }
}
