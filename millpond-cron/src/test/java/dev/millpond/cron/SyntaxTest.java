package dev.millpond.cron;

import static java.time.ZoneOffset.UTC;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SyntaxTest {
    /** A Friday. */
    private static final Instant NEW_YEAR = Instant.parse("2027-01-01T00:00:00Z");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            * * * * *             | 00:01 00:02
            * * * * * *           | 00:00:01 00:00:02
            */15 * * * * *        | 00:00:15 00:00:30 00:00:45 00:01
            50/4 * * * * ?        | 00:00:50 00:00:54 00:00:58 00:01:50
            */25 * * * *          | 00:25 00:50 01:00
            */60 * * * *          | 01:00 02:00
            5,10-20/5,59 3 * * *  | 03:05 03:10 03:15 03:20 03:59
            07 08-09 * * *        | 08:07 09:07
            30 15 10 * * *        | 10:15:30
            @hourly               | 01:00 02:00
            """)
    void namesTimesOfDay(String expression, String times) {
        List<String> expected = DueTimes.words(times);

        assertThat(firstTimes(expression, expected.size()))
                .map(time -> time.toLocalTime().toString())
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0 0 * * 0             | 2027-01-03 2027-01-10
            0 0 * * 7             | 2027-01-03 2027-01-10
            0 0 0 * * 0           | 2027-01-03 2027-01-10
            0 0 0 ? * 7           | 2027-01-03 2027-01-10
            0 0 * * SUN-TUE       | 2027-01-03 2027-01-04 2027-01-05 2027-01-10
            0 0 * * sat-Sun       | 2027-01-02 2027-01-03 2027-01-09
            0 0 * * 6-0           | 2027-01-02 2027-01-03 2027-01-09
            0 0 * * SUN-SUN       | 2027-01-03 2027-01-10
            0 0 * * 0-7           | 2027-01-02 2027-01-03 2027-01-04
            0 0 * * SUN/3         | 2027-01-02 2027-01-03 2027-01-06 2027-01-09
            0 0 * * */2           | 2027-01-02 2027-01-03 2027-01-05 2027-01-07
            0 0 0 * * */2         | 2027-01-03 2027-01-04 2027-01-06 2027-01-08
            0 0 1 jul,Nov-DEC *   | 2027-07-01 2027-11-01 2027-12-01 2028-07-01
            0 0 1 */5 *           | 2027-06-01 2027-11-01 2028-01-01
            0 0 31 * *            | 2027-01-31 2027-03-31 2027-05-31
            0 0 29 2 *            | 2028-02-29 2032-02-29
            @yearly               | 2028-01-01 2029-01-01
            @annually             | 2028-01-01 2029-01-01
            @monthly              | 2027-02-01 2027-03-01
            @weekly               | 2027-01-03 2027-01-10
            @daily                | 2027-01-02 2027-01-03
            @Midnight             | 2027-01-02 2027-01-03
            """)
    void namesDates(String expression, String dates) {
        assertMidnights(expression, dates);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0 0 13 * FRI          | 2027-01-08 2027-01-13 2027-01-15
            0 0 30 2 MON          | 2027-02-01 2027-02-08
            0 0 */2 * FRI         | 2027-01-15 2027-01-29
            0 0 ? * FRI           | 2027-01-08 2027-01-15
            0 0 13 * ?            | 2027-01-13 2027-02-13
            0 0 0 13 * FRI        | 2027-08-13 2028-10-13
            0 0 0 29 2 MON        | 2044-02-29 2072-02-29 2112-02-29
            """)
    void fiveFieldsTakeEitherRestrictedDayAndSixTakeBoth(String expression, String dates) {
        assertMidnights(expression, dates);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0 0 0 L * ?           | 2027-01-31 2027-02-28 2027-03-31
            0 0 l 2 *             | 2027-02-28 2028-02-29
            0 0 0 L-3 * ?         | 2027-01-28 2027-02-25
            0 0 0 L-30 * ?        | 2027-03-01 2027-05-01
            0 0 0 15,L * ?        | 2027-01-15 2027-01-31 2027-02-15
            0 0 0 LW * ?          | 2027-01-29 2027-02-26 2027-03-31
            0 0 0 15W 5,8,9 ?     | 2027-05-14 2027-08-16 2027-09-15
            0 0 0 1W 5 ?          | 2027-05-03
            0 0 0 31W * ?         | 2027-01-29 2027-03-31 2027-05-31
            0 0 0 ? * 5L          | 2027-01-29 2027-02-26
            0 0 0 ? * wedL,SUNL   | 2027-01-27 2027-01-31 2027-02-24 2027-02-28
            0 0 0 ? * THU#1       | 2027-01-07 2027-02-04
            0 0 0 ? * 0#5         | 2027-01-31 2027-05-30
            """)
    void namesDaysByTheirPlaceInTheMonth(String expression, String dates) {
        assertMidnights(expression, dates);
    }

    @Test
    void ignoresExtraWhiteSpace() {
        assertMidnights(" \t0  0\t\t5 *   *\r\n", "2027-01-05");
        assertMidnights("\t@weekly ", "2027-01-03");
    }

    @Test
    void readsNamesInAnyLocale() {
        Locale usual = Locale.getDefault();
        Locale.setDefault(Locale.forLanguageTag("tr"));
        try {
            assertMidnights("0 0 * * fri", "2027-01-08");
            assertMidnights("@DAILY", "2027-01-02");
        } finally {
            Locale.setDefault(usual);
        }
    }

    @Test
    void aNanosecondDecidesWhetherATimeIsStillToCome() {
        var everySecond = Cron.parse("* * * * * *", UTC);

        assertThat(everySecond.firstAfter(NEW_YEAR.minusNanos(1))).contains(NEW_YEAR);
        assertThat(everySecond.firstAfter(NEW_YEAR.plusNanos(1))).contains(NEW_YEAR.plusSeconds(1));
    }

    private static void assertMidnights(String expression, String dates) {
        List<LocalDateTime> expected = DueTimes.words(dates).stream()
                .map(date -> LocalDateTime.parse(date + "T00:00"))
                .toList();

        assertThat(firstTimes(expression, expected.size())).isEqualTo(expected);
    }

    private static List<LocalDateTime> firstTimes(String expression, int count) {
        return DueTimes.after(Cron.parse(expression, UTC), NEW_YEAR)
                .limit(count)
                .map(time -> LocalDateTime.ofInstant(time, UTC))
                .toList();
    }
}
