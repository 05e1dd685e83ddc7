package dev.millpond.bench;

import java.util.Locale;

/** The names that users type and read: {@code FJP_FIFO} is {@code fjp-fifo}. */
final class Names {
    private Names() {}

    static String of(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
