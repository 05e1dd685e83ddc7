package dev.millpond.cron;

import static java.time.temporal.ChronoUnit.DAYS;
import static java.time.temporal.ChronoUnit.HOURS;
import static java.time.temporal.ChronoUnit.MINUTES;
import static java.time.temporal.ChronoUnit.SECONDS;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** The local times that an expression names, on a clock that is never changed. There is always one more. */
final class Times {
    /** The 28 years from here hold every kind of year: leap or not, and beginning on any day of the week. */
    private static final LocalDate CYCLE = LocalDate.of(2000, 1, 1);

    private final Predicate<LocalDateTime> second;
    private final Predicate<LocalDateTime> minute;
    private final Predicate<LocalDateTime> hour;
    private final Predicate<LocalDateTime> day;
    private final Predicate<LocalDateTime> month;

    Times(Expression expression) {
        second = expression.matcher(Field.SECOND);
        minute = expression.matcher(Field.MINUTE);
        hour = expression.matcher(Field.HOUR);
        Predicate<LocalDateTime> ofMonth = expression.matcher(Field.DAY_OF_MONTH);
        month = expression.matcher(Field.MONTH);
        Predicate<LocalDateTime> ofWeek = expression.matcher(Field.DAY_OF_WEEK);
        day = expression.takesEitherDay() ? ofMonth.or(ofWeek) : ofMonth.and(ofWeek);
        if (CYCLE.datesUntil(CYCLE.plusYears(28)).map(LocalDate::atStartOfDay).noneMatch(month.and(day))) {
            throw expression.refusal("never comes: no date has " + expression.quote(Field.DAY_OF_MONTH) + ", "
                    + expression.quote(Field.MONTH) + " and " + expression.quote(Field.DAY_OF_WEEK));
        }
    }

    boolean coverEveryHour() {
        return IntStream.range(0, 24).mapToObj(each -> CYCLE.atTime(each, 0)).allMatch(hour);
    }

    LocalDateTime next(LocalDateTime last) {
        LocalDateTime time = last.truncatedTo(SECONDS).plusSeconds(1);
        while (true) {
            if (!month.test(time)) {
                time = time.truncatedTo(DAYS).withDayOfMonth(1).plusMonths(1);
            } else if (!day.test(time)) {
                time = time.truncatedTo(DAYS).plusDays(1);
            } else if (!hour.test(time)) {
                time = time.truncatedTo(HOURS).plusHours(1);
            } else if (!minute.test(time)) {
                time = time.truncatedTo(MINUTES).plusMinutes(1);
            } else if (!second.test(time)) {
                time = time.plusSeconds(1);
            } else {
                return time;
            }
        }
    }
}
