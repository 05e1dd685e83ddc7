package dev.millpond.support;

import static dev.millpond.support.Eventually.awaitTermination;

import dev.millpond.Pool;
import dev.millpond.PoolBuilder;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Makes pools and gates for a test. Afterwards every pool must terminate, and must have logged nothing unexpected. */
public abstract class Fixture {
    protected final LogCapture log = new LogCapture();

    private final List<ExecutorService> executors = new CopyOnWriteArrayList<>();
    private final List<Gate> gates = new CopyOnWriteArrayList<>();

    /** Has the executor stopped when the test ends. */
    protected final <E extends ExecutorService> E own(E executor) {
        executors.add(executor);
        return executor;
    }

    protected final Pool build(PoolBuilder builder) {
        return own(builder.build());
    }

    protected final Pool pool(int min, int max) {
        return build(Pool.builder().threads(min, max));
    }

    /** A gate that opens, at the latest, when the test ends. */
    protected final Gate gate() {
        var gate = new Gate();
        gates.add(gate);
        return gate;
    }

    /** Returns once that many workers are held at the gate. */
    protected final Gate occupy(Executor executor, int workers) {
        Gate gate = gate();
        for (int i = 0; i < workers; i++) {
            executor.execute(gate::hold);
        }
        gate.awaitArrivals(workers);
        return gate;
    }

    /** Lets the executor finish what it has, so that whatever has not happened by then never will. */
    protected static void finish(ExecutorService executor) throws InterruptedException {
        executor.shutdown();
        awaitTermination(executor);
    }

    @BeforeEach
    final void captureLog() {
        log.install();
    }

    @AfterEach
    final void stopEverything() throws InterruptedException {
        try {
            gates.forEach(Gate::open);
            executors.forEach(ExecutorService::shutdownNow);
            for (ExecutorService executor : executors) {
                awaitTermination(executor);
            }
        } finally {
            log.close();
        }
        log.assertNothingUnexpected();
    }
}
