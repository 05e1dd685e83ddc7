package dev.millpond.cron;

import static java.time.ZoneOffset.UTC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RefusalTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            ""                | but has 0
            " "               | but has 0
            * * * *           | needs 5 fields
            0 0 0 * * ? 2027  | but has 7
            @reboot           | none of @yearly
            @daily 5          | none of @yearly
            60 * * * * *      | second '60': a value must be from 0 to 59, but is 60
            60 * * * *        | minute '60': a value must be from 0 to 59, but is 60
            0 1,24 * * *      | hour '1,24': a value must be from 0 to 23, but is 24
            0 0 0 * *         | day of month '0': a value must be from 1 to 31, but is 0
            0 0 1-32 * *      | day of month '1-32': a value must be from 1 to 31, but is 32
            0 0 * 13 *        | month '13': a value must be from 1 to 12, but is 13
            0 0 * * 8         | day of week '8': a value must be from 0 to 7, but is 8
            */0 * * * *       | minute '*/0': a step must be from 1 to 60, but is 0
            */90 * * * *      | minute '*/90': a step must be from 1 to 60, but is 90
            0 22-2 * * *      | hour '22-2': a range cannot run backwards
            0 0 * * fri-mon   | day of week 'fri-mon': a range cannot run backwards
            0 0 * mon *       | month 'mon': 'mon' is no value
            0 0 * * MONDAY    | day of week 'MONDAY'
            0 0 0 ? * 1#6     | day of week '1#6': the number after # must be from 1 to 5
            0 0 0 ? * 8L      | day of week '8L'
            0 0 0 ? * L       | day of week 'L'
            0 0 0 ? * 3W      | day of week '3W'
            0 0 0 5L * ?      | day of month '5L'
            0 0 0 1#2 * ?     | day of month '1#2'
            0 0 0 32W * ?     | day of month '32W'
            0 0 0 L-31 * ?    | day of month 'L-31'
            0 0 30 2 *        | never comes: no date has day of month '30', month '2'
            0 0 0 31 4,6 ?    | never comes: no date has day of month '31', month '4,6'
            0 0 0 L-29 FEB ?  | never comes
            0 0 0 1 * MON#2   | and day of week 'MON#2'
            """)
    void saysWhatIsWrongAndWhere(String expression, String reason) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Cron.parse(expression, UTC))
                .withMessageContainingAll("'" + expression + "'", reason);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "1,",
                ",1",
                "1,,2",
                "-1",
                "+1",
                "1-",
                "1-2-",
                "1-5/",
                "1-5/2/3",
                "*/5/",
                "/5",
                "*-5",
                "1-L",
                "1.5",
                "L",
                "LW",
                "5W",
                "1#",
                "1#2",
                "?",
                "1|2",
                "99999999999",
                "*/99999999999"
            })
    void refusesAMalformedField(String minute) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Cron.parse(minute + " * * * *", UTC))
                .withMessageContaining("minute '" + minute + "'");
    }

    @Test
    void anyTextIsAcceptedOrRefusedInTheSameWay() {
        List<String> pieces = DueTimes.words("* ? , - / # L W 0 1 7 31 SUN JUL");
        Random random = new Random(1);
        for (int trial = 0; trial < 3_000; trial++) {
            StringBuilder field = new StringBuilder();
            random.ints(1 + random.nextInt(5), 0, pieces.size())
                    .mapToObj(pieces::get)
                    .forEach(field::append);
            List<String> fields = new ArrayList<>(Collections.nCopies(6, "*"));
            fields.set(2 + random.nextInt(4), field.toString());
            String expression = String.join(" ", fields);

            Throwable refusal = catchThrowable(() -> Cron.parse(expression, UTC));

            if (refusal != null) {
                assertThat(refusal)
                        .as(expression)
                        .isInstanceOf(IllegalArgumentException.class)
                        .hasMessageContaining(" '" + field + "'");
            }
        }
    }

    @Test
    void namesAMissingArgument() {
        assertThatNullPointerException().isThrownBy(() -> Cron.parse(null, UTC)).withMessageContaining("expression");
        assertThatNullPointerException()
                .isThrownBy(() -> Cron.parse("@daily", null))
                .withMessageContaining("zone");
    }
}
