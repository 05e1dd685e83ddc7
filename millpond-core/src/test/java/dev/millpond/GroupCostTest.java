package dev.millpond;

import static dev.millpond.support.Eventually.awaitZero;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.support.Gate;
import dev.millpond.support.Threads;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Groups take no threads of their own, and a busy one takes no more than its turn. */
class GroupCostTest extends SizingFixture {

    @Test
    void aHundredThousandGroupsStartNoThread() {
        Pool pool = build(Pool.builder());
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        List<Thread> pools = Threads.of(pool.name());
        List<Group> groups = IntStream.range(0, 100_000)
                .mapToObj(i -> pool.group("tenant")
                        .limit(1 + i % 3)
                        .capacity(10)
                        .maxRunTime(Duration.ofSeconds(1))
                        .build())
                .toList();

        assertThat(Threads.of(pool.name())).isEqualTo(pools);
        // The JVM and the test framework may start a few of their own.
        assertThat(Thread.getAllStackTraces().keySet())
                .filteredOn(thread -> !before.contains(thread))
                .hasSizeLessThan(10);
        assertThat(pool.snapshot().peakWorkers()).isZero();
        assertThat(groups).noneMatch(Group::isShutdown);
    }

    @Test
    void aHundredThousandLoopsAreAllServedByThePoolsTwoWorkers() throws Exception {
        Pool pool = pool(2, 2);
        Set<Thread> used = ConcurrentHashMap.newKeySet();
        var served = new CountDownLatch(100_000);
        for (long i = served.getCount(); i > 0; i--) {
            pool.group("tenant").limit(1).build().execute(() -> {
                used.add(Thread.currentThread());
                served.countDown();
            });
        }
        awaitZero(served);
        assertThat(used).isSubsetOf(Threads.workersOf(pool));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aMillionPendingTasksDoNotHoldUpAnotherGroupsOne(boolean underOneLimit) throws Exception {
        Pool pool = withOneFreeWorker();
        Group parent = underOneLimit ? pool.group("parent").limit(1).build() : pool;
        Group flooded = parent.group("flooded").build();
        Gate gate = occupy(flooded, 1);
        var floodRuns = new AtomicInteger();
        Runnable flood = floodRuns::incrementAndGet;
        for (int i = 0; i < 1_000_000; i++) {
            flooded.execute(flood);
        }
        Job<Integer> single = parent.group("quiet").build().submit(floodRuns::get);

        gate.open();
        assertThat(single.get()).as("tasks of the flood that went first").isLessThan(100_000);
    }
}
