package dev.millpond.cron;

import com.cronutils.model.field.CronFieldName;
import com.cronutils.model.field.constraint.FieldConstraintsBuilder;
import com.cronutils.model.field.expression.Always;
import com.cronutils.model.field.expression.Between;
import com.cronutils.model.field.expression.Every;
import com.cronutils.model.field.expression.FieldExpression;
import com.cronutils.model.field.expression.On;
import com.cronutils.model.field.value.FieldValue;
import com.cronutils.model.field.value.IntegerFieldValue;
import com.cronutils.model.field.value.SpecialChar;
import com.cronutils.parser.CronParserField;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * Turns the terms of one field into a test of local times. cron-utils parses them, and does no more: its own search for the next
 * time logs through SLF4J, and its messages do not name the field.
 */
final class Terms {
    /** The library drops what it does not expect, such as the end of {@code 1-5/2/3}, so only these shapes reach it. */
    private static final Pattern SHAPE =
            Pattern.compile("(\\*|V(-V)?)(/\\d+)?|V#\\d+|VL|L(-\\d+)?|(\\d+|L)W".replace("V", "(\\d+|[A-Z]{3})"));

    private static final int SUNDAY = 7;
    private static final int ABSENT = -1;

    private final Field field;
    private final CronParserField parser;

    /** Where {@code *} begins. A week begins on Sunday in Unix, and on Monday in Spring. */
    private final int first;

    Terms(Field field, boolean unix) {
        CronFieldName name = CronFieldName.valueOf(field.name());
        this.field = field;
        this.parser = new CronParserField(
                name,
                FieldConstraintsBuilder.instance()
                        .forField(name)
                        .addHashSupport()
                        .createConstraintsInstance());
        this.first = field == Field.DAY_OF_WEEK && !unix ? 1 : field.least;
    }

    /** Throws an {@link IllegalArgumentException} whose message is only the reason. */
    Predicate<LocalDateTime> parse(String text) {
        if (text.equals("?") && (field == Field.DAY_OF_MONTH || field == Field.DAY_OF_WEEK)) {
            return time -> true;
        }
        List<Predicate<LocalDateTime>> terms =
                Arrays.stream(text.split(",", -1)).map(this::matcher).toList();
        return time -> terms.stream().anyMatch(term -> term.test(time));
    }

    private Predicate<LocalDateTime> matcher(String term) {
        FieldExpression tree = tree(term);
        if (tree instanceof On on && on.getSpecialChar().getValue() != SpecialChar.NONE) {
            Predicate<LocalDate> day = specialDay(on, term);
            return time -> day.test(time.toLocalDate());
        }
        BitSet values = tree instanceof Every every
                ? values(
                        every.getExpression(),
                        within("a step", every.getPeriod(), 1, field.most - field.least + 1),
                        true)
                : values(tree, 1, false);
        return time -> values.get(time.get(field.unit));
    }

    private FieldExpression tree(String term) {
        String capitals = term.toUpperCase(Locale.ROOT);
        if (!SHAPE.matcher(capitals).matches()) {
            throw unreadable(term);
        }
        try {
            return parser.parse(capitals).getExpression();
        } catch (IllegalArgumentException unknownName) {
            throw unreadable(term);
        }
    }

    private BitSet values(FieldExpression range, int step, boolean stepped) {
        if (range instanceof Always) {
            return values(first, field.most, step);
        }
        if (range instanceof Between between) {
            int from = value(between.getFrom());
            int to = value(between.getTo());
            // Sunday has two numbers, and may stand at either end under either.
            if (field == Field.DAY_OF_WEEK && from > to) {
                return from == SUNDAY ? values(0, to, step) : values(from, to == 0 ? SUNDAY : to, step);
            }
            return values(from, to, step);
        }
        int from = valueWithSundayFirst(((On) range).getTime());
        return values(from, stepped ? field.most : from, step);
    }

    private BitSet values(int from, int to, int step) {
        if (from > to) {
            throw new IllegalArgumentException(
                    "a range cannot run backwards, from " + from + " to " + to + "; write two ranges");
        }
        BitSet values = new BitSet();
        for (int value = from; value <= to; value += step) {
            values.set(field == Field.DAY_OF_WEEK && value == 0 ? SUNDAY : value);
        }
        return values;
    }

    private Predicate<LocalDate> specialDay(On on, String term) {
        SpecialChar mark = on.getSpecialChar().getValue();
        boolean bare = on.getTime().getValue() == ABSENT;
        if (field == Field.DAY_OF_MONTH && mark == SpecialChar.L && bare) {
            int before = on.getNth().getValue() == ABSENT ? 0 : within("the days before L", on.getNth(), 0, 30);
            return date -> date.getDayOfMonth() == date.lengthOfMonth() - before;
        }
        if (field == Field.DAY_OF_MONTH && mark == SpecialChar.LW) {
            return date -> isNearestWeekday(date, date.lengthOfMonth());
        }
        if (field == Field.DAY_OF_MONTH && mark == SpecialChar.W) {
            int day = value(on.getTime());
            return date -> day <= date.lengthOfMonth() && isNearestWeekday(date, day);
        }
        if (field == Field.DAY_OF_WEEK && mark == SpecialChar.L && !bare) {
            return onWeekday(on).and(date -> date.getDayOfMonth() + 7 > date.lengthOfMonth());
        }
        if (field == Field.DAY_OF_WEEK && mark == SpecialChar.HASH) {
            int nth = within("the number after #", on.getNth(), 1, 5);
            return onWeekday(on).and(date -> (date.getDayOfMonth() + 6) / 7 == nth);
        }
        throw unreadable(term);
    }

    private Predicate<LocalDate> onWeekday(On on) {
        int day = valueWithSundayFirst(on.getTime());
        return date -> date.getDayOfWeek().getValue() % SUNDAY == day;
    }

    /** Returns whether the date is the one from Monday to Friday that is nearest to a day of its month, and in that month. */
    private static boolean isNearestWeekday(LocalDate date, int day) {
        int nearest = switch (date.withDayOfMonth(day).getDayOfWeek()) {
            case SATURDAY -> day == 1 ? day + 2 : day - 1;
            case SUNDAY -> day == date.lengthOfMonth() ? day - 2 : day + 1;
            default -> day;
        };
        return date.getDayOfMonth() == nearest;
    }

    private int valueWithSundayFirst(FieldValue<?> parsed) {
        return field == Field.DAY_OF_WEEK ? value(parsed) % SUNDAY : value(parsed);
    }

    private int value(FieldValue<?> parsed) {
        return within("a value", parsed, field.least, field.most);
    }

    private static int within(String what, FieldValue<?> parsed, int least, int most) {
        if (parsed instanceof IntegerFieldValue number && number.getValue() >= least && number.getValue() <= most) {
            return number.getValue();
        }
        throw new IllegalArgumentException(what + " must be from " + least + " to " + most + ", but is " + parsed);
    }

    private static IllegalArgumentException unreadable(String term) {
        return new IllegalArgumentException("'" + term + "' is no value, range or step of this field");
    }
}
