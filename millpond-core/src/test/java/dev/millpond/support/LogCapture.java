package dev.millpond.support;

import static dev.millpond.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;

/** Takes the library's log off the console and keeps it for the test. */
public final class LogCapture extends Handler {
    // A field, because the logging framework holds its loggers only weakly.
    private final Logger logger = Logger.getLogger("dev.millpond");
    private final List<LogRecord> records = new CopyOnWriteArrayList<>();
    private volatile boolean expected;

    void install() {
        logger.setUseParentHandlers(false);
        logger.addHandler(this);
    }

    /** Says that this test may log. Any other test fails if it does. */
    public void expectRecords() {
        expected = true;
    }

    public LogRecord awaitFirst() {
        expectRecords();
        eventually(() -> assertThat(records).as("the log").isNotEmpty());
        return records.get(0);
    }

    public List<LogRecord> records() {
        return List.copyOf(records);
    }

    /** The message as a log file would show it. */
    public static String textOf(LogRecord record) {
        return new SimpleFormatter().formatMessage(record);
    }

    void assertNothingUnexpected() {
        if (!expected) {
            assertThat(records)
                    .as("the log of a healthy pool")
                    .map(record -> textOf(record) + ": " + record.getThrown())
                    .isEmpty();
        }
    }

    @Override
    public void publish(LogRecord record) {
        records.add(record);
    }

    @Override
    public void flush() {}

    @Override
    public void close() {
        logger.removeHandler(this);
        logger.setUseParentHandlers(true);
    }
}
