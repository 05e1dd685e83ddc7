package dev.millpond;

import static dev.millpond.support.Eventually.awaitTermination;
import static dev.millpond.support.Eventually.eventually;
import static dev.millpond.support.Tasks.NOTHING;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millpond.support.Fixture;
import dev.millpond.support.Gate;
import dev.millpond.support.ObservedClock;
import dev.millpond.support.VirtualThreads;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;

/** Capacity, cancellation and close are covered by the contract tests, which have a virtual-thread group as a subject. */
class VirtualThreadGroupTest extends Fixture {
    private final ObservedClock clock = new ObservedClock();
    private final Pool pool = build(Pool.builder().threads(1, 1).tuning(tuning -> tuning.withClock(clock)));

    @Test
    @EnabledForJreRange(max = JRE.JAVA_20)
    void anOlderJavaGivesAClearError() throws Exception {
        GroupBuilder builder = pool.group("calls");
        assertThatThrownBy(() -> builder.virtualThreads(true))
                .isInstanceOf(UnsupportedOperationException.class)
                .hasMessageContainingAll("21", String.valueOf(Runtime.version().feature()));
        assertThat(builder.virtualThreads(false).build().submit(() -> "plain").get())
                .isEqualTo("plain");
    }

    @Test
    @EnabledForJreRange(min = JRE.JAVA_21)
    void everyCallbackGetsAFreshVirtualThread() throws Exception {
        Group group = virtual().limit(1).build();
        BlockingQueue<Thread> threads = new LinkedBlockingQueue<>();
        Runnable look = () -> threads.add(Thread.currentThread());
        group.execute(look);
        group.submit(look);
        group.postAfter(ofSeconds(1), look);
        group.postEvery(ofSeconds(1), look);
        group.group("child").build().execute(look);
        clock.advance(ofSeconds(1));

        eventually(() -> assertThat(threads).hasSize(5));
        assertThat(threads).doesNotHaveDuplicates().allMatch(VirtualThreads::isVirtual);
        assertThat(VirtualThreads.isVirtual(pool.submit(Thread::currentThread).get()))
                .isFalse();
    }

    @Test
    @EnabledForJreRange(min = JRE.JAVA_21)
    void itsLimitAndNotThePoolsThreadsBoundsItsBlockedTasks() throws Exception {
        Group group = virtual().limit(500).build();
        Gate gate = occupy(group, 500);
        Job<Integer> next = group.submit(gate::arrivals);

        assertThat(pool.submit(() -> "worker").get()).isEqualTo("worker");
        assertThatThrownBy(() -> next.get(10, MILLISECONDS)).isInstanceOf(TimeoutException.class);
        gate.open();
        assertThat(next.get()).isEqualTo(500);
    }

    @Test
    @EnabledForJreRange(min = JRE.JAVA_21)
    void itsTimeOutsHold() {
        Group group = virtual()
                .limit(1)
                .maxQueueWait(ofSeconds(1))
                .maxRunTime(ofSeconds(1))
                .build();
        Gate gate = gate();
        Job<?> running = group.submit(gate::holdThroughInterrupts);
        gate.awaitArrivals(1);
        Job<?> pending = group.submit(NOTHING);
        clock.advance(ofSeconds(2));

        assertThatThrownBy(running::get).hasCauseInstanceOf(TimeoutException.class);
        assertThatThrownBy(pending::get).hasCauseInstanceOf(TimeoutException.class);
        gate.awaitInterrupts(1);
    }

    @Test
    @EnabledForJreRange(min = JRE.JAVA_21)
    void aBoundedCloseInterruptsAndReportsWhatStillRuns() {
        Group group = virtual().limit(1).build();
        Gate gate = gate();
        group.task(gate::holdThroughInterrupts).name("stubborn").post();
        gate.awaitArrivals(1);
        group.task(NOTHING).name("pending").post();
        CloseReport report = group.close(Duration.ZERO);

        assertThat(report.running()).map(TaskInfo::name).containsExactly("stubborn");
        assertThat(report.discarded()).map(TaskInfo::name).containsExactly("pending");
        gate.awaitInterrupts(1);
    }

    @Test
    @EnabledForJreRange(min = JRE.JAVA_21)
    void thePoolTerminatesOnlyAfterItsVirtualThreads() throws Exception {
        Gate gate = occupy(virtual().build(), 1);
        pool.shutdown();
        assertThat(pool.awaitTermination(10, MILLISECONDS)).isFalse();
        gate.open();
        awaitTermination(pool);
    }

    @Test
    @EnabledForJreRange(min = JRE.JAVA_21)
    void itCannotAlsoBePinned() {
        assertThatIllegalStateException()
                .isThrownBy(virtual().pinned("thread")::build)
                .withMessageContainingAll("pinned", "virtualThreads");
    }

    private GroupBuilder virtual() {
        return pool.group("calls").virtualThreads(true);
    }
}
