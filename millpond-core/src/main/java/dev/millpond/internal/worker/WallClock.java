package dev.millpond.internal.worker;

import dev.millpond.internal.timer.TimerNode;
import java.time.Instant;
import java.util.function.LongSupplier;

/** A pool's wall clock, in nanoseconds from a reading of its own. Instants over 146 years off are the far past, or never. */
public final class WallClock implements LongSupplier {
    private static final long NANOS_PER_SECOND = 1_000_000_000;
    private static final long FARTHEST_SECONDS = Long.MAX_VALUE / 2 / NANOS_PER_SECOND;

    private final Clock clock;
    private final long originSecond;

    WallClock(Clock clock) {
        this.clock = clock;
        this.originSecond = clock.instant().getEpochSecond();
    }

    @Override
    public long getAsLong() {
        return Math.min(timeOf(clock.instant()), TimerNode.NEVER - 1);
    }

    public long timeOf(Instant instant) {
        long seconds = instant.getEpochSecond() - originSecond;
        return seconds > FARTHEST_SECONDS
                ? TimerNode.NEVER
                : Math.max(seconds, -FARTHEST_SECONDS) * NANOS_PER_SECOND + instant.getNano();
    }
}
