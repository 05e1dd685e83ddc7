package dev.millpond.cron;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.Pool;
import dev.millpond.testkit.ManualClock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CronAlarmTest {
    private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");

    @ParameterizedTest
    @CsvSource({"2027-03-27T23:30:00Z, 2027-03-28T01:00:00Z", "2027-10-30T23:30:00Z, 2027-10-31T00:30:00Z"})
    void acrossAChangeADailyJobRunsOnceAndAFrequentOneHasNoGap(Instant start, Instant dailyRun) {
        ManualClock clock = new ManualClock(start);
        List<Instant> daily = new ArrayList<>();
        List<Instant> frequent = new ArrayList<>();
        try (Pool pool = clock.newPool()) {
            pool.alarm(() -> daily.add(clock.instant())).arm(Cron.parse("30 2 * * *", BERLIN));
            pool.alarm(() -> frequent.add(clock.instant())).arm(Cron.parse("*/15 * * * * *", BERLIN));

            clock.advance(Duration.ofHours(3));
        }

        assertThat(daily).containsExactly(dailyRun);
        assertThat(frequent)
                .isEqualTo(IntStream.rangeClosed(1, 3 * 60 * 4)
                        .mapToObj(tick -> start.plusSeconds(15L * tick))
                        .toList());
    }

    @Test
    void runsMissedDuringASleepMergeIntoOne() {
        ManualClock clock = new ManualClock(Instant.parse("2027-01-04T00:30:00Z"));
        List<Long> missed = new ArrayList<>();
        try (Pool pool = clock.newPool()) {
            pool.alarm(() -> missed.add(pool.currentCallback().missedTicks())).arm(Cron.parse("@hourly", BERLIN));

            clock.setInstant(Instant.parse("2027-01-04T05:30:00Z"));
            clock.advance(Duration.ofHours(1));
        }

        assertThat(missed).containsExactly(4L, 0L);
    }
}
