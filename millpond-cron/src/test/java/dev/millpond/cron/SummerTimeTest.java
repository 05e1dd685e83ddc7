package dev.millpond.cron;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** In each row, the first time is the arming and the others are the due times that follow. */
class SummerTimeTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Europe/Berlin       | 30 2 * * *    | 2027-03-27T02:30+01:00 2027-03-28T03:00+02:00 2027-03-29T02:30+02:00
            Europe/Berlin       | */20 2-3 * * *| 2027-03-28T01:00+01:00 2027-03-28T03:00+02:00 2027-03-28T03:20+02:00
            Europe/Berlin       | 30 * * * *    | 2027-03-28T01:30+01:00 2027-03-28T03:00+02:00 2027-03-28T03:30+02:00
            Australia/Lord_Howe | 15 2 * * *    | 2023-10-01T01:00+10:30 2023-10-01T02:30+11:00 2023-10-02T02:15+11:00
            Australia/Lord_Howe | 45 2 * * *    | 2023-10-01T01:00+10:30 2023-10-01T02:45+11:00
            America/Sao_Paulo   | @daily        | 2018-11-03T00:00-03:00 2018-11-04T01:00-02:00 2018-11-05T00:00-02:00
            Pacific/Apia        | 0 9 * * *     | 2011-12-29T09:00-10:00 2011-12-31T00:00+14:00 2011-12-31T09:00+14:00
            """)
    void skippedTimesRingOnceWhenTheGapEnds(ZoneId zone, String expression, String times) {
        assertSeries(zone, expression, times);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Europe/Berlin       | 30 2 * * *    | 2027-10-30T02:30+02:00 2027-10-31T02:30+02:00 2027-11-01T02:30+01:00
            Europe/Berlin       | 30 2 * * *    | 2027-10-31T02:10+01:00 2027-11-01T02:30+01:00
            Europe/Berlin       | 0 */2 * * *   | 2027-10-31T00:00+02:00 2027-10-31T02:00+02:00 2027-10-31T04:00+01:00
            Australia/Lord_Howe | 45 1 * * *    | 2023-04-02T01:00+11:00 2023-04-02T01:45+11:00 2023-04-03T01:45+10:30
            America/Havana      | @daily        | 2022-11-05T00:00-04:00 2022-11-06T00:00-04:00 2022-11-07T00:00-05:00
            """)
    void aRepeatedTimeRingsTheFirstTimeOnly(ZoneId zone, String expression, String times) {
        assertSeries(zone, expression, times);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Europe/Berlin       | @hourly       | 2027-10-31T02:00+02:00 2027-10-31T02:00+01:00 2027-10-31T03:00+01:00
            Europe/Berlin       | 30 0-23 * * * | 2027-10-31T02:10+01:00 2027-10-31T02:30+01:00 2027-10-31T03:30+01:00
            Europe/Berlin       | 0 * * * MON   | 2027-10-30T12:00+02:00 2027-11-01T00:00+01:00
            Australia/Lord_Howe | 45 * * * *    | 2023-04-02T01:45+11:00 2023-04-02T01:45+10:30 2023-04-02T02:45+10:30
            Australia/Lord_Howe | @hourly       | 2023-04-02T01:00+11:00 2023-04-02T02:00+10:30
            America/Sao_Paulo   | 0 * * * SAT   | 2018-02-17T23:00-02:00 2018-02-17T23:00-03:00 2018-02-24T00:00-03:00
            """)
    void anExpressionForEveryHourRingsInTheRepeatToo(ZoneId zone, String expression, String times) {
        assertSeries(zone, expression, times);
    }

    private static void assertSeries(ZoneId zone, String expression, String times) {
        List<Instant> series = DueTimes.words(times).stream()
                .map(time -> OffsetDateTime.parse(time).toInstant())
                .toList();

        assertThat(DueTimes.after(Cron.parse(expression, zone), series.get(0)).limit(series.size() - 1))
                .isEqualTo(series.subList(1, series.size()));
    }
}
