package dev.millpond.bench.workload;

import dev.millpond.Pool;
import dev.millpond.Schedule;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CountDownLatch;

/** How often a pool's threads go to sleep, and so wake, to ring alarms that fall due at random within one second. */
public final class WakeUps {
    private static final String POOL = "sleepers";
    private static final long LEAD_MICROS = 300_000;
    private static final long SPREAD_MICROS = 1_000_000;

    private WakeUps() {}

    public static Map<Metric, Double> measure(Trial trial, Duration window) throws InterruptedException {
        int count = trial.scaled(1_000);
        try (Pool pool = Pool.builder().name(POOL).build()) {
            var rung = new CountDownLatch(count);
            new Random(1)
                    .longs(count, LEAD_MICROS, LEAD_MICROS + SPREAD_MICROS)
                    .forEach(micros -> pool.alarm(rung::countDown)
                            .arm(Schedule.after(Duration.ofNanos(micros * 1_000))
                                    .window(window)));
            long before = sleeps();
            rung.await();
            return Map.of(Metric.WAKE_UPS, (double) (sleeps() - before));
        }
    }

    private static long sleeps() {
        return Arrays.stream(ManagementFactory.getThreadMXBean().dumpAllThreads(false, false, 0))
                .filter(thread -> thread.getThreadName().startsWith(POOL))
                .mapToLong(ThreadInfo::getWaitedCount)
                .sum();
    }
}
