package dev.millpond;

import static dev.millpond.support.Tasks.NOTHING;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.support.Fixture;
import dev.millpond.support.Threads;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/** Room appears at varying points of a callback's way into its wait. */
class PutRaceStressTest extends Fixture {
    @Test
    void aDiscardAlwaysWakesAPutFromAnotherGroupsCallback() throws Exception {
        Pool pool = pool(2, 2);
        Group producer = pool.group("producer").build();
        for (int round = 0; round < 3_000; round++) {
            Group full = pool.group("full").capacity(1).build();
            full.pause();
            full.execute(NOTHING);
            var started = new AtomicBoolean();
            Job<Job<Void>> put = producer.submit(() -> {
                started.set(true);
                return full.task(NOTHING).put();
            });
            // A parked thread would wake too late for the race.
            for (int looks = 0; looks < 1_000 && !started.get(); looks++) {
                Threads.spin(200);
            }
            Threads.spin(round % 100 * (round / 100 % 2 == 0 ? 50L : 600L));

            assertThat(full.discardPending()).isNotEmpty();
            assertThat(put.stage()).as("the put of round %d", round).succeedsWithin(ofSeconds(30));
            full.shutdownNow();
        }
    }
}
