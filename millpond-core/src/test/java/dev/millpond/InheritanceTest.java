package dev.millpond;

import static java.util.concurrent.TimeUnit.HOURS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.support.Caller;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;

/** Without a hook, nothing of a submitter reaches the thread that its submission starts. */
class InheritanceTest extends GroupContract {
    private static final InheritableThreadLocal<String> USER = new InheritableThreadLocal<>();

    @Override
    PoolBuilder configure(PoolBuilder pool) {
        // With no minimum, it is the first submission that starts a worker.
        return super.configure(pool).threads(0, 3);
    }

    @Test
    void laterTasksSeeNeitherItsThreadLocalsNorItsClassLoader() throws Exception {
        ClassLoader buildersLoader = Thread.currentThread().getContextClassLoader();
        BlockingQueue<List<Object>> seen = new LinkedBlockingQueue<>();
        Runnable look =
                () -> seen.add(Arrays.asList(USER.get(), Thread.currentThread().getContextClassLoader()));
        Caller.start(() -> {
                    USER.set("first user");
                    Thread.currentThread().setContextClassLoader(new ClassLoader(null) {});
                    return group.submit(look).get();
                })
                .result();
        group.execute(look);
        group.scheduleAtFixedRate(look, 0, 1, HOURS);

        for (int i = 0; i < 3; i++) {
            assertThat(seen.take()).containsExactly(null, buildersLoader);
        }
    }
}
