package dev.millpond;

import static dev.millpond.support.Tasks.NOTHING;
import static java.util.concurrent.TimeUnit.HOURS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.support.Fixture;
import dev.millpond.support.Gate;
import org.junit.jupiter.api.Test;

class SharedPoolTest extends Fixture {

    @Test
    void thereIsOneAndItsWorkersAreDaemons() throws Exception {
        assertThat(Pool.shared()).isSameAs(Pool.shared());
        assertThat(Pool.shared().submit(() -> Thread.currentThread().isDaemon()).get())
                .isTrue();
    }

    @Test
    void itIgnoresEveryAttemptToShutItDown() throws Exception {
        Pool shared = Pool.shared();
        Gate gate = gate();
        Job<?> running = shared.submit(gate::hold);
        gate.awaitArrivals(1);
        Job<?> series = shared.scheduleAtFixedRate(NOTHING, 1, 1, HOURS);

        shared.shutdown();
        assertThat(shared.shutdownNow()).isEmpty();
        shared.close();

        assertThat(shared.isShutdown()).isFalse();
        assertThat(shared.isTerminated()).isFalse();
        assertThat(series.cancel(false)).as("the series was still armed").isTrue();
        gate.open();
        running.get();
        assertThat(gate.interrupts()).isZero();
        assertThat(shared.submit(() -> "still open").get()).isEqualTo("still open");
    }
}
