package dev.millpond;

import static dev.millpond.support.Eventually.awaitCollected;
import static dev.millpond.support.Eventually.awaitZero;
import static dev.millpond.support.Eventually.eventually;
import static dev.millpond.support.Tasks.NOTHING;
import static dev.millpond.support.Tasks.throwing;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millpond.support.Failures;
import dev.millpond.support.Fixture;
import dev.millpond.support.Gate;
import java.io.IOException;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.RejectedExecutionException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A group's snapshot counts it and the groups below it, and the pool's counts them all. */
class GroupSnapshotTest extends Fixture {
    private final Pool pool = build(Pool.builder().threads(4, 4).errorHandler(new Failures()));
    private final Group parent = pool.group("parent").build();
    private final Group loop = parent.group("loop").limit(1).capacity(4).build();

    @Test
    void everyWayToEndIsCountedInTheGroupAndInEachAboveIt() throws Exception {
        Gate gate = occupy(loop, 1);
        loop.submit(NOTHING).cancel(false);
        loop.task(NOTHING).maxQueueWait(Duration.ofMillis(1)).submit();
        loop.schedule(NOTHING, 1, HOURS);
        awaitCounts("accepted 4, busy 1, scheduled 1, cancelled 1, expired 1", loop, parent, pool);

        loop.execute(NOTHING);
        loop.post(NOTHING);
        loop.execute(throwing(new IOException()));
        loop.submit(throwing(new IOException()));
        assertThat(loop.offer(NOTHING)).isFalse();
        awaitCounts(
                "accepted 8, busy 1, pending 4, scheduled 1, cancelled 1, expired 1, refused 1", loop, parent, pool);

        gate.open();
        awaitCounts(
                "accepted 8, scheduled 1, completed 3, failed 2, cancelled 1, expired 1, refused 1",
                loop,
                parent,
                pool);

        loop.discardAndClose();
        assertThatThrownBy(() -> loop.execute(NOTHING)).isInstanceOf(RejectedExecutionException.class);
        awaitCounts("accepted 8, completed 3, failed 2, cancelled 2, expired 1, refused 2", loop, parent, pool);
    }

    @Test
    void aGroupCountsNothingAboveOrBesideIt() {
        Group sibling = parent.group("sibling").build();
        occupy(pool, 1);
        occupy(parent, 1);
        occupy(loop, 1);
        loop.execute(NOTHING);
        sibling.schedule(NOTHING, 1, HOURS);
        pool.schedule(NOTHING, 1, HOURS);

        awaitCounts("accepted 2, busy 1, pending 1", loop);
        awaitCounts("accepted 1, scheduled 1", sibling);
        awaitCounts("accepted 4, busy 2, pending 1, scheduled 1", parent);
        awaitCounts("accepted 6, busy 3, pending 1, scheduled 2", pool);
    }

    @Test
    void totalsOutliveTheGroupsThatEarnedThem() throws Exception {
        awaitCollected(usedChild());
        awaitCounts("accepted 1, completed 1", parent, pool);
    }

    @Test
    void aSeriesCountsOnceAndADelayedTaskIsPendingOnceItIsDue() throws Exception {
        var runs = new CountDownLatch(5);
        long series = loop.postEvery(Duration.ofMillis(1), runs::countDown);
        awaitZero(runs);
        loop.cancelAndWait(series);
        loop.pause();
        loop.schedule(NOTHING, 1, MILLISECONDS);

        awaitCounts("accepted 2, pending 1, cancelled 1", loop, parent, pool);
    }

    @Test
    void aPoolThatGainsARuleKeepsItsCounts() throws Exception {
        pool.submit(NOTHING).get();
        Gate gate = occupy(pool, 4);
        pool.execute(NOTHING);
        pool.schedule(NOTHING, 1, HOURS);
        pool.setCapacity(100);
        pool.execute(NOTHING);
        awaitCounts("accepted 8, busy 4, pending 2, scheduled 1, completed 1", pool);

        gate.open();
        awaitCounts("accepted 8, scheduled 1, completed 7", pool);
    }

    private Reference<Group> usedChild() throws Exception {
        Group child = parent.group("child").build();
        child.submit(NOTHING).get();
        return new WeakReference<>(child);
    }

    private static void awaitCounts(String expected, Group... groups) {
        for (Group group : groups) {
            eventually(() ->
                    assertThat(nonZeroCounts(group.snapshot())).as(group.name()).isEqualTo(expected));
        }
    }

    private static String nonZeroCounts(Snapshot now) {
        return String.join(
                ", ",
                Stream.of(
                                "accepted " + now.accepted(),
                                "busy " + now.busyWorkers(),
                                "pending " + now.pending(),
                                "scheduled " + now.scheduled(),
                                "completed " + now.completed(),
                                "failed " + now.failed(),
                                "cancelled " + now.cancelled(),
                                "expired " + now.expired(),
                                "refused " + now.refused())
                        .filter(count -> !count.endsWith(" 0"))
                        .toList());
    }
}
