package dev.millpond;

import static dev.millpond.support.Eventually.awaitCollected;
import static dev.millpond.support.Tasks.NOTHING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.support.Fixture;
import dev.millpond.support.Gate;
import dev.millpond.support.Threads;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A plug-in makes a long-lived pool grow and is then unloaded. The new workers must not pin it. */
class PlugInUnloadTest extends Fixture {
    private static final int GROWTH = 10;

    /** Loaded a second time by a throw-away loader, so it may use nothing but the JDK. */
    public static final class PlugIn implements BiConsumer<Executor, Runnable> {
        private static final InheritableThreadLocal<Object> CONTEXT = new InheritableThreadLocal<>();

        @Override
        public void accept(Executor pool, Runnable task) {
            CONTEXT.set(this);
            pool.execute(() -> task.run());
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void itsLoaderCanBeCollectedWhileTheWorkersLiveAndThePoolStillGrows(boolean ownFactory) throws Exception {
        PoolBuilder builder = Pool.builder().threads(0, GROWTH + 2).keepAlive(Duration.ofHours(1));
        Pool pool = build(ownFactory ? builder.threadFactory(Thread::new) : builder);
        var plugInGroup = new ThreadGroup("plug-in");

        awaitCollected(growFromPlugIn(pool, plugInGroup));
        assertThat(pool.snapshot().workers()).isGreaterThanOrEqualTo(GROWTH);
        assertThat(plugInGroup.activeCount()).isZero();
        occupy(pool, GROWTH + 2);
    }

    @Test
    void closedPoolsLeaveNoThreadGroupsAndNoThreads() throws Exception {
        ThreadGroup group = Thread.currentThread().getThreadGroup();
        int groupsBefore = group.activeGroupCount();
        for (int i = 0; i < 200; i++) {
            try (Pool pool = Pool.builder().name("short-lived").build()) {
                pool.submit(NOTHING).get();
                assertThat(group.activeGroupCount()).isLessThanOrEqualTo(groupsBefore);
            }
        }
        assertThat(Threads.of("short-lived")).isEmpty();
    }

    private Reference<ClassLoader> growFromPlugIn(Pool pool, ThreadGroup plugInGroup) throws Exception {
        URL testClasses = PlugIn.class.getProtectionDomain().getCodeSource().getLocation();
        try (var loader = new URLClassLoader(new URL[] {testClasses}, ClassLoader.getPlatformClassLoader())) {
            @SuppressWarnings("unchecked")
            var plugIn = (BiConsumer<Executor, Runnable>)
                    loader.loadClass(PlugIn.class.getName()).getConstructor().newInstance();
            assertThat(plugIn.getClass().getClassLoader()).isSameAs(loader);

            Gate gate = gate();
            var thread = new Thread(plugInGroup, () -> {
                for (int i = 1; i <= GROWTH; i++) {
                    plugIn.accept(pool, gate::hold);
                    gate.awaitArrivals(i);
                }
            });
            thread.setContextClassLoader(loader);
            thread.start();
            thread.join();
            assertThat(gate.arrivals()).isEqualTo(GROWTH);
            gate.open();
            return new WeakReference<>(loader);
        }
    }
}
