package dev.millpond;

import static dev.millpond.support.Eventually.awaitCollected;
import static dev.millpond.support.Eventually.eventually;
import static dev.millpond.support.Tasks.NOTHING;
import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.support.Gate;
import dev.millpond.support.Step;
import dev.millpond.support.VirtualThreads;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;

/** Virtual threads as the ones that submit and wait. */
@EnabledForJreRange(min = JRE.JAVA_21)
class VirtualCallerTest extends GroupContract {
    /** More than the JDK's scheduler has carriers, so that waiters that kept theirs would keep the rest from starting. */
    private static final int CALLERS = 300;

    private final Queue<Throwable> thrown = new ConcurrentLinkedQueue<>();

    @Test
    void noWaitForATaskPinsItsCarrier() throws Exception {
        Gate gate = gate();
        List<Job<?>> running = Stream.<Job<?>>generate(() -> group.submit(gate::hold))
                .limit(subject.parallelism())
                .toList();
        gate.awaitArrivals(running.size());

        assertAllWaitUntilOpen(
                gate,
                () -> group.submit(NOTHING).get(),
                () -> group.invokeAny(List.of(() -> "result")),
                running.get(0)::cancelAndWait,
                group::drain);
    }

    @Test
    void noWaitForRoomPinsItsCarrier() throws Exception {
        Gate gate = saturate();
        group.setCapacity(1);
        group.execute(NOTHING);
        assertAllWaitUntilOpen(gate, () -> group.put(NOTHING), () -> group.offer(NOTHING, ofHours(1)));
    }

    @Test
    void thePoolKeepsNothingOfAVirtualThreadThatHasEnded() throws Exception {
        var caller = new WeakReference<>(start(() -> {
            group.submit(NOTHING).get();
            group.postAfter(ofHours(1), NOTHING);
        }));
        awaitCollected(caller);
        assertThat(thrown).isEmpty();
        assertThat(group.snapshot().scheduled()).isOne();
    }

    private void assertAllWaitUntilOpen(Gate gate, Step... waits) throws InterruptedException {
        List<Thread> callers = Stream.of(waits)
                .flatMap(wait -> Stream.generate(() -> start(wait)).limit(CALLERS))
                .toList();
        eventually(() ->
                assertThat(callers).map(Thread::getState).isSubsetOf(Thread.State.WAITING, Thread.State.TIMED_WAITING));

        gate.open();
        for (Thread caller : callers) {
            caller.join();
        }
        assertThat(thrown).isEmpty();
    }

    private Thread start(Step step) {
        return VirtualThreads.start(() -> {
            try {
                step.run();
            } catch (Throwable failure) {
                thrown.add(failure);
            }
        });
    }
}
