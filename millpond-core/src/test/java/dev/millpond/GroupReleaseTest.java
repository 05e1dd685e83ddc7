package dev.millpond;

import static dev.millpond.support.Eventually.awaitCollected;
import static dev.millpond.support.Eventually.eventually;
import static dev.millpond.support.Tasks.NOTHING;
import static dev.millpond.support.Tasks.named;
import static dev.millpond.support.Tasks.throwing;
import static java.util.concurrent.TimeUnit.HOURS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.support.Caller;
import dev.millpond.support.Eventually;
import dev.millpond.support.Fixture;
import dev.millpond.support.ObservedClock;
import java.io.IOException;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** A pool holds a group only while that has something to do or to close, and a group holds no former member. */
class GroupReleaseTest extends Fixture {
    private static final Duration AMPLE = Duration.ofHours(1);

    private final ObservedClock clock = new ObservedClock();
    private final Pool pool = build(
            Pool.builder().threads(2, 2).errorHandler((task, failure) -> {}).tuning(tuning -> tuning.withClock(clock)));
    private final Group parent = pool.group("long-lived").limit(2).build();
    private final List<Reference<?>> watched = new CopyOnWriteArrayList<>();
    private final AtomicInteger runs = new AtomicInteger();

    @Test
    void aForgottenGroupThatWasNeverUsedIsCollected() {
        forgotten(pool);
        forgotten(forgotten(parent));
        assertAllReleased();
    }

    @Test
    void aForgottenGroupIsCollectedOnceItIsIdleAgain() throws Exception {
        for (Group above : List.of(pool, parent)) {
            forgotten(above).submit(NOTHING).get();
            forgotten(forgotten(above)).post(NOTHING);
            forgotten(above).schedule(NOTHING, 1, HOURS).cancel(false);
            forgotten(above).task(NOTHING).maxQueueWait(AMPLE).maxRunTime(AMPLE).submit();
            forgotten(above).drain();
            forgotten(above).pause();
        }
        assertAllReleased();
    }

    @Test
    void aForgottenGroupIsCollectedOnceItsLastTaskIsCancelledThoughItsParentIsStillFull() {
        occupy(parent, 2);
        forgotten(parent).submit(NOTHING).cancel(false);
        assertAllReleased();
    }

    @Test
    void aGroupThatIsClosedWhileItWaitsForAPlaceLeavesItsPausedParent() {
        parent.pause();
        useAndForget(group -> {
            group.execute(NOTHING);
            group.discardAndClose();
        });
        assertAllReleased();
    }

    @Test
    void aForgottenPausedGroupKeepsItsWorkForTheShutdown() throws Exception {
        useAndForget(group -> {
            group.pause();
            group.execute(runs::incrementAndGet);
        });
        collectGarbage();
        assertThat(parent.snapshot().pending()).isOne();

        finish(parent);
        assertThat(runs).hasValue(1);
    }

    @Test
    void aForgottenGroupKeepsItsTimers() {
        useAndForget(group -> group.postAfter(AMPLE, runs::incrementAndGet));
        useAndForget(group -> group.postAfter(AMPLE.multipliedBy(9), named("distant", NOTHING)));
        collectGarbage();

        clock.advance(AMPLE);
        eventually(() -> assertThat(runs).hasValue(1));
        assertThat(parent.close(AMPLE).discarded()).map(TaskInfo::name).containsExactly("distant");
    }

    @Test
    void aForgottenGroupsResourceIsClosedWithThePool() {
        useAndForget(
                group -> group.group("plug-in").resource(runs::incrementAndGet).build());
        collectGarbage();
        assertThat(runs).hasValue(0);

        pool.close();
        assertThat(runs).hasValue(1);
    }

    @Test
    void aForgottenPinnedLoopsThreadEndsWithItsParent() throws Exception {
        Thread device = forgotten(parent)
                .group("pinned")
                .pinned("device")
                .build()
                .submit(Thread::currentThread)
                .get();
        collectGarbage();
        assertThat(device.isAlive()).isTrue();

        parent.close();
        eventually(() -> assertThat(device.isAlive()).isFalse());
    }

    @Test
    void aWaiterOnAnIdleGroupIsReleasedByAShutdownAboveIt() throws Exception {
        Caller<Boolean> waiter =
                Caller.blockedIn(() -> forgotten(forgotten(parent)).awaitTermination(1, HOURS));
        collectGarbage();

        pool.shutdown();
        assertThat(waiter.result()).isTrue();
    }

    @Test
    void aTaskLeavesItsGroupWhenItHasRun() {
        parent.execute(newTask(NOTHING));
        parent.execute(newTask(throwing(watch(new IOException()))));
        parent.post(newTask(NOTHING));
        watch(parent.submit(() -> watch(new Object())));
        watch(parent.task(newTask(NOTHING))
                .maxQueueWait(AMPLE)
                .maxRunTime(AMPLE)
                .submit());
        watch(parent.asyncTask(() -> watch(CompletableFuture.completedFuture("done")))
                .submit());
        eventually(() -> assertThat(parent.snapshot().completed()).isEqualTo(5));
        assertAllReleased();
    }

    @Test
    void aTaskLeavesItsGroupWhenItIsCancelledDiscardedOrExpired() {
        parent.pause();
        parent.execute(newTask(NOTHING));
        parent.discardPending();
        watch(parent.submit(newTask(NOTHING))).cancel(false);
        watch(parent.schedule(newTask(NOTHING), 1, HOURS)).cancel(false);
        parent.cancel(parent.post(newTask(NOTHING)));
        parent.cancel(parent.postEvery(AMPLE, newTask(NOTHING)));
        parent.task(newTask(NOTHING)).maxQueueWait(Duration.ofSeconds(1)).post();
        clock.advance(Duration.ofSeconds(2));
        assertAllReleased();
    }

    @Test
    void aClosedChildLeavesItsParentWhateverItHeld() {
        watch(childOf(parent).resource(watch(runs::incrementAndGet)).build()).close();
        watch(childOf(parent).pinned("device").build()).close();
        useAndForget(group -> {
            group.postEvery(AMPLE, newTask(NOTHING));
            group.pause();
            group.execute(newTask(NOTHING));
            group.discardAndClose();
        });
        assertAllReleased();
    }

    /** Two levels down, so that the group in between must be held as well. */
    private void useAndForget(Consumer<Group> use) {
        use.accept(forgotten(forgotten(parent)));
    }

    private Group forgotten(Group above) {
        return watch(childOf(above).build());
    }

    /** The name is watched too, since the pool could keep a group's state without the object that the user sees. */
    private GroupBuilder childOf(Group above) {
        return above.group(watch("forgotten " + watched.size()));
    }

    private Runnable newTask(Runnable body) {
        return watch(named("watched", body));
    }

    private <T> T watch(T object) {
        watched.add(new WeakReference<>(object));
        return object;
    }

    private void assertAllReleased() {
        watched.forEach(Eventually::awaitCollected);
        assertThat(parent.isShutdown()).isFalse();
    }

    private static void collectGarbage() {
        awaitCollected(new WeakReference<>(new Object()));
    }
}
