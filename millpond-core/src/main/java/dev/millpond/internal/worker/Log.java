package dev.millpond.internal.worker;

import java.lang.System.Logger.Level;
import org.jspecify.annotations.Nullable;

/** Where the library speaks: the platform logger {@code dev.millpond}. */
public final class Log {
    private Log() {}

    /** Logs a message as it is, never as a format. A broken logger must not take a worker with it. */
    public static void write(Level level, String message, @Nullable Throwable cause) {
        try {
            System.getLogger("dev.millpond").log(level, message, cause);
        } catch (Throwable loggerFailure) {
            System.err.println(
                    message + " (the logger threw " + loggerFailure.getClass().getName() + ")");
        }
    }

    /** Warns of something that went wrong in the pool itself. That is often a full heap, so this never throws. */
    public static void trouble(Owner owner, String what, Throwable cause) {
        try {
            write(Level.WARNING, owner.label() + ": " + what, cause);
        } catch (Throwable outOfMemory) {
            // There is no way left to say it.
        }
    }

    /** Returns what a user's object calls itself, or its class if that throws. */
    public static String nameOf(Object task) {
        try {
            return String.valueOf(task.toString());
        } catch (Throwable broken) {
            return task.getClass().getName();
        }
    }

    /** Quotes a user's text, with whatever could break or forge a log line escaped. */
    public static String quote(String text) {
        StringBuilder quoted = new StringBuilder("'");
        for (int index = 0; index < text.length(); index++) {
            char character = text.charAt(index);
            if (Character.isISOControl(character) || character == '\u2028' || character == '\u2029') {
                quoted.append(String.format("\\u%04x", (int) character));
            } else {
                quoted.append(character);
            }
        }
        return quoted.append('\'').toString();
    }
}
