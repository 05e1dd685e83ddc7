package dev.millpond.cron;

import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** The text of an expression, cut into fields. */
final class Expression {
    private static final Pattern WORD = Pattern.compile("\\S+");
    private static final int UNIX_FIELDS = 5;

    private final String text;
    private final List<String> fields;
    private final boolean unix;

    Expression(String text) {
        this.text = text;
        this.fields = new ArrayList<>(WORD.matcher(spelledOut(text.strip()))
                .results()
                .map(MatchResult::group)
                .toList());
        this.unix = fields.size() == UNIX_FIELDS;
        if (unix) {
            fields.add(0, "0");
        } else if (fields.size() != UNIX_FIELDS + 1) {
            throw refusal(
                    "needs 5 fields (minute, hour, day of month, month, day of week), or 6 with the second first, but has "
                            + fields.size());
        }
    }

    private String spelledOut(String stripped) {
        if (!stripped.startsWith("@")) {
            return stripped;
        }
        return switch (stripped.toLowerCase(Locale.ROOT)) {
            case "@yearly", "@annually" -> "0 0 1 1 *";
            case "@monthly" -> "0 0 1 * *";
            case "@weekly" -> "0 0 * * SUN";
            case "@daily", "@midnight" -> "0 0 * * *";
            case "@hourly" -> "0 * * * *";
            default -> throw refusal("is none of @yearly, @annually, @monthly, @weekly, @daily, @midnight and @hourly");
        };
    }

    Predicate<LocalDateTime> matcher(Field field) {
        try {
            return new Terms(field, unix).parse(textOf(field));
        } catch (IllegalArgumentException reason) {
            throw refusal("has a bad " + quote(field) + ": " + reason.getMessage());
        }
    }

    /** Returns whether a day need match only one of the two day fields. Unix looks no further than their first characters. */
    boolean takesEitherDay() {
        return unix && isRestricted(Field.DAY_OF_MONTH) && isRestricted(Field.DAY_OF_WEEK);
    }

    private boolean isRestricted(Field field) {
        return !textOf(field).startsWith("*") && !textOf(field).equals("?");
    }

    String quote(Field field) {
        return field + " '" + textOf(field) + "'";
    }

    IllegalArgumentException refusal(String reason) {
        return new IllegalArgumentException("Cron expression '" + text + "' " + reason);
    }

    private String textOf(Field field) {
        return fields.get(field.position);
    }
}
