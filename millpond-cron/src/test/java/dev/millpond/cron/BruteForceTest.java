package dev.millpond.cron;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compares random expressions with a matcher that looks at every minute around a change of the clocks. */
class BruteForceTest {
    private static final Duration SPAN = Duration.ofDays(3);

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Europe/Berlin",
                "Australia/Lord_Howe",
                "America/Sao_Paulo",
                "America/Havana",
                "America/St_Johns",
                "Antarctica/Troll"
            })
    void agreesOnEveryDueTime(ZoneId zone) {
        Random random = new Random(zone.getId().hashCode());
        int dueTimes = 0;
        for (int trial = 0; trial < 60; trial++) {
            Instant season = Instant.parse("2006-01-01T00:00:00Z").plus(Duration.ofDays(random.nextInt(4_000)));
            Instant change = zone.getRules().nextTransition(season).getInstant();
            Instant start = change.minus(Duration.ofMinutes(random.nextInt(2 * 24 * 60) - 90));
            Sample sample = Sample.random(random);

            List<Instant> expected = sample.dueTimes(start, zone);

            assertThat(DueTimes.after(Cron.parse(sample.text(), zone), start)
                            .takeWhile(time -> time.isBefore(start.plus(SPAN)))
                            .toList())
                    .as("'%s' from %s", sample.text(), start)
                    .isEqualTo(expected);
            dueTimes += expected.size();
        }
        assertThat(dueTimes).isGreaterThan(1_000);
    }

    /** A field's text, and the values that it was written from. */
    private record Part(String text, BitSet values) {
        static Part random(Random random, int least, int most, double chanceOfStar) {
            BitSet values = new BitSet();
            if (random.nextDouble() < chanceOfStar) {
                values.set(least, most + 1);
                return new Part("*", values);
            }
            List<String> terms = new ArrayList<>();
            do {
                int from = random.nextInt(least, most + 1);
                int to = random.nextBoolean() ? from : random.nextInt(from, most + 1);
                int step = random.nextInt(1, 5);
                terms.add(from == to ? "" + from : from + "-" + to + (step == 1 ? "" : "/" + step));
                for (int value = from; value <= to; value += step) {
                    values.set(value);
                }
            } while (random.nextInt(4) > 0);
            return new Part(String.join(",", terms), values);
        }
    }

    private record Sample(boolean unix, int second, Part minute, Part hour, Part ofMonth, Part month, Part ofWeek) {
        static Sample random(Random random) {
            boolean unix = random.nextBoolean();
            return new Sample(
                    unix,
                    unix ? 0 : random.nextInt(60),
                    Part.random(random, 0, 59, 0.05),
                    // Clocks change in the small hours.
                    random.nextInt(3) == 0 ? Part.random(random, 0, 3, 0) : Part.random(random, 0, 23, 0.5),
                    Part.random(random, 1, 31, 0.6),
                    Part.random(random, 1, 12, 0.8),
                    Part.random(random, 0, 7, 0.6));
        }

        String text() {
            return (unix ? "" : second + " ")
                    + Stream.of(minute, hour, ofMonth, month, ofWeek)
                            .map(Part::text)
                            .collect(joining(" "));
        }

        List<Instant> dueTimes(Instant start, ZoneId zone) {
            List<Instant> due = new ArrayList<>();
            for (Instant time = start; time.isBefore(start.plus(SPAN)); time = time.plusSeconds(60)) {
                ZonedDateTime now = time.atZone(zone);
                LocalDateTime unchanged =
                        time.minusSeconds(60).atZone(zone).toLocalDateTime().plusMinutes(1);
                if (Stream.iterate(
                                unchanged,
                                skipped -> skipped.isBefore(now.toLocalDateTime()),
                                skipped -> skipped.plusMinutes(1))
                        .anyMatch(this::matches)) {
                    due.add(time);
                }
                boolean repeated = !now.equals(now.withEarlierOffsetAtOverlap());
                if (matches(now.toLocalDateTime()) && (!repeated || hour.values.cardinality() == 24)) {
                    due.add(time.plusSeconds(second));
                }
            }
            return due.stream().filter(start::isBefore).distinct().toList();
        }

        private boolean matches(LocalDateTime time) {
            int weekday = time.getDayOfWeek().getValue();
            boolean inWeek = ofWeek.values.get(weekday) || ofWeek.values.get(weekday % 7);
            boolean inMonth = ofMonth.values.get(time.getDayOfMonth());
            boolean either = unix && !ofWeek.text.equals("*") && !ofMonth.text.equals("*");
            return minute.values.get(time.getMinute())
                    && hour.values.get(time.getHour())
                    && month.values.get(time.getMonthValue())
                    && (either ? inWeek || inMonth : inWeek && inMonth);
        }
    }
}
