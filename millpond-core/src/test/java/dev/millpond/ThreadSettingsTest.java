package dev.millpond;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millpond.support.Caller;
import dev.millpond.support.Fixture;
import dev.millpond.support.Threads;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class ThreadSettingsTest extends Fixture {

    @Test
    void workersAreNamedAfterThePool() {
        Pool pool = build(Pool.builder().name("50%s off").threads(1, 3));
        occupy(pool, 3);
        assertThat(pool.name()).isEqualTo("50%s off");
        assertThat(Threads.workersOf(pool))
                .map(Thread::getName)
                .containsExactlyInAnyOrder("50%s off-1", "50%s off-2", "50%s off-3");
    }

    @Test
    void daemonStatusAndPriorityApplyToFirstAndLaterWorkers() {
        Pool pool = build(Pool.builder().threads(1, 2).daemon(true).threadPriority(3));
        occupy(pool, 2);
        assertThat(Threads.workersOf(pool))
                .hasSize(2)
                .allMatch(Thread::isDaemon)
                .allMatch(worker -> worker.getPriority() == 3);
    }

    @Test
    void theStackSizeIsAppliedAndCanBeReadBack() throws Exception {
        Pool small = build(Pool.builder().stackSize(256 << 10));
        Pool large = build(Pool.builder().stackSize(64 << 20));
        assertThat(large.stackSize()).isEqualTo(64 << 20);

        assertThat(large.submit(() -> recurse(200_000)).get()).isEqualTo(200_000);
        assertThatThrownBy(small.submit(() -> recurse(200_000))::get).hasCauseInstanceOf(StackOverflowError.class);
    }

    @Test
    void workersOfAPoolBuiltOnADaemonThreadAreNotDaemons() throws Exception {
        Pool pool = Caller.start(() -> pool(1, 2)).result();
        occupy(pool, 2);
        assertThat(Threads.workersOf(pool)).hasSize(2).noneMatch(Thread::isDaemon);
    }

    @Test
    @SuppressWarnings("ThreadPriorityCheck")
    void workersTakeAfterTheBuilderOfThePoolAndNotAfterTheSubmitter() throws Exception {
        var buildersGroup = new ThreadGroup("builder");
        var buildersLoader = new ClassLoader(null) {};
        Pool pool = callOn(buildersGroup, buildersLoader, () -> pool(0, 1));

        Thread worker = callOn(new ThreadGroup("submitter"), new ClassLoader(null) {}, () -> {
            Thread.currentThread().setPriority(Thread.MIN_PRIORITY);
            return pool.submit(Thread::currentThread).get();
        });

        assertThat(worker.getThreadGroup()).isSameAs(buildersGroup);
        assertThat(worker.getContextClassLoader()).isSameAs(buildersLoader);
        assertThat(worker.getPriority()).isEqualTo(Thread.NORM_PRIORITY);
        assertThat(worker.isDaemon()).isFalse();
    }

    private static <T> T callOn(ThreadGroup group, ClassLoader contextLoader, Callable<T> call) throws Exception {
        var outcome = new FutureTask<>(call);
        var thread = new Thread(group, outcome);
        thread.setContextClassLoader(contextLoader);
        thread.setDaemon(true);
        thread.start();
        return outcome.get();
    }

    private static int recurse(int depth) {
        return depth == 0 ? 0 : 1 + recurse(depth - 1);
    }
}
