package dev.millpond;

import static dev.millpond.support.Tasks.throwing;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.support.Fixture;
import dev.millpond.support.LogCapture;
import dev.millpond.support.Tasks;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import org.junit.jupiter.api.Test;

class DefaultErrorHandlerTest extends Fixture {
    private final IOException failure = new IOException("disk full");

    @Test
    void logsTheFailureAsAnErrorAndNamesThePoolAndTheTask() {
        build(Pool.builder().name("billing")).execute(Tasks.named("import", throwing(failure)));

        LogRecord record = log.awaitFirst();
        assertThat(record.getLevel()).isEqualTo(Level.SEVERE);
        assertThat(record.getThrown()).isSameAs(failure);
        assertThat(LogCapture.textOf(record)).contains("billing", "import");
    }

    @Test
    void formatCharactersInNamesStayText() {
        build(Pool.builder().name("{1} %d")).execute(Tasks.named("it's {0} %s %n", throwing(failure)));
        assertThat(LogCapture.textOf(log.awaitFirst())).contains("{1} %d", "it's {0} %s %n");
    }

    @Test
    void controlCharactersInNamesAreEscaped() {
        build(Pool.builder().name("two\nlines")).execute(Tasks.named("first\r\nsecond\033third", throwing(failure)));
        assertThat(LogCapture.textOf(log.awaitFirst()))
                .contains("two", "lines", "first", "second", "third")
                .doesNotContainPattern("\\p{Cntrl}");
    }

    @Test
    void alsoTellsTheWorkersUncaughtExceptionHandlerEvenIfThatThrows() throws Exception {
        var uncaught = new CompletableFuture<Throwable>();
        Pool pool = pool(1, 1);
        Thread worker = pool.submit(Thread::currentThread).get();
        worker.setUncaughtExceptionHandler((thread, thrown) -> {
            uncaught.complete(thrown);
            throw new IllegalStateException();
        });
        pool.execute(throwing(failure));

        assertThat(uncaught.get()).isSameAs(failure);
        assertThat(log.awaitFirst().getThrown()).isSameAs(failure);
        assertThat(pool.submit(Thread::currentThread).get()).isSameAs(worker);
    }

    @Test
    void alsoTellsTheDefaultUncaughtExceptionHandler() throws Exception {
        log.expectRecords();
        var uncaught = new CompletableFuture<Throwable>();
        Thread.UncaughtExceptionHandler previous = Thread.getDefaultUncaughtExceptionHandler();
        Thread.setDefaultUncaughtExceptionHandler((thread, thrown) -> uncaught.complete(thrown));
        try {
            own(Pool.create()).execute(throwing(failure));
            assertThat(uncaught.get()).isSameAs(failure);
        } finally {
            Thread.setDefaultUncaughtExceptionHandler(previous);
        }
    }
}
