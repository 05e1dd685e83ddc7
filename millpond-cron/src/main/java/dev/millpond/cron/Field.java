package dev.millpond.cron;

import java.time.temporal.ChronoField;
import java.util.Locale;

/** A field of an expression. The library's {@code CronFieldName} has the same names. */
enum Field {
    SECOND(0, ChronoField.SECOND_OF_MINUTE, 0, 59),
    MINUTE(1, ChronoField.MINUTE_OF_HOUR, 0, 59),
    HOUR(2, ChronoField.HOUR_OF_DAY, 0, 23),
    DAY_OF_MONTH(3, ChronoField.DAY_OF_MONTH, 1, 31),
    MONTH(4, ChronoField.MONTH_OF_YEAR, 1, 12),
    DAY_OF_WEEK(5, ChronoField.DAY_OF_WEEK, 0, 7);

    /** Its place among six fields. */
    final int position;

    final ChronoField unit;
    final int least;
    final int most;

    Field(int position, ChronoField unit, int least, int most) {
        this.position = position;
        this.unit = unit;
        this.least = least;
        this.most = most;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
