package dev.millpond;

import static dev.millpond.support.Tasks.throwing;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millpond.support.Failures;
import dev.millpond.support.Fixture;
import dev.millpond.support.Submission;
import dev.millpond.support.Tasks;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class ErrorHandlerTest extends Fixture {
    private final Failures failures = new Failures();
    private final PoolBuilder builder = Pool.builder().threads(1, 1).errorHandler(failures);

    static List<Throwable> anyThrowable() {
        return List.of(
                new IllegalStateException(), new IOException(), new InterruptedException(), new OutOfMemoryError());
    }

    @ParameterizedTest
    @MethodSource("anyThrowable")
    void whateverAnExecutedTaskThrowsIsReportedWithItsName(Throwable failure) {
        build(builder).execute(Tasks.named("import", throwing(failure)));
        assertThat(failures.awaitOnly()).isEqualTo(new Failures.Failure("import", failure));
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.MATCH_NONE, names = "FIXED_.*")
    void aOneOffJobKeepsItsFailureToItself(Submission submission) throws Exception {
        Pool pool = build(builder);
        Job<?> job = submission.submit(pool, throwing(new IOException()));
        finish(pool);

        assertThatThrownBy(job::get).hasCauseInstanceOf(IOException.class);
        assertThat(failures.reported()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void aSettingReportsTheFailureOfAnyJobOnce(Submission submission) throws Exception {
        Pool pool = build(builder.reportJobFailures(true));
        var failure = new IOException();
        assertThatThrownBy(submission.submit(pool, Tasks.named("import", throwing(failure)))::get)
                .cause()
                .isSameAs(failure);
        finish(pool);

        assertThat(failures.awaitOnly().cause()).isSameAs(failure);
        assertThat(failures.awaitOnly().task()).contains("import");
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.MATCH_ALL, names = "FIXED_.*")
    void theFailureThatEndsASeriesIsReportedWithItsName(Submission submission) {
        var failure = new IllegalStateException();
        submission.submit(build(builder), Tasks.named("heartbeat", throwing(failure)));
        assertThat(failures.awaitOnly()).isEqualTo(new Failures.Failure("heartbeat", failure));
    }

    @Test
    void aHandlerThatThrowsIsLoggedAndCostsNoWorker() throws Exception {
        Pool pool = build(builder.errorHandler((task, failure) -> {
            throw new StackOverflowError("in the handler");
        }));
        Thread worker = pool.submit(Thread::currentThread).get();
        log.expectRecords();
        pool.execute(throwing(new IOException("in the task")));

        assertThat(pool.submit(Thread::currentThread).get()).isSameAs(worker);
        assertThat(log.records())
                .anySatisfy(record -> assertThat(record.getThrown()).hasStackTraceContaining("in the handler"));
        assertThat(log.records())
                .anySatisfy(record -> assertThat(record.getThrown()).hasStackTraceContaining("in the task"));
    }

    @Test
    void aHandlerThatRethrowsOrInterruptsDoesNotHarmTheNextTask() throws Exception {
        log.expectRecords();
        Pool pool = build(builder.errorHandler((task, failure) -> {
            Thread.currentThread().interrupt();
            throwing(failure).run();
        }));
        pool.execute(throwing(new IOException()));
        assertThat(pool.submit(Thread::interrupted).get()).isFalse();
    }

    @Test
    void aTaskWhoseToStringThrowsIsReportedByItsClass() {
        var failure = new IllegalStateException();
        class Nameless implements Runnable {
            @Override
            public void run() {
                throw failure;
            }

            @Override
            public String toString() {
                throw new StackOverflowError();
            }
        }
        build(builder).execute(new Nameless());

        assertThat(failures.awaitOnly().cause()).isSameAs(failure);
        assertThat(failures.awaitOnly().task()).contains("Nameless");
    }

    @Test
    void anInheritedHandlerIsToldTheTasksOwnGroupNameIdAndCode() throws Exception {
        var told = new CompletableFuture<TaskInfo>();
        Pool pool = build(builder.errorHandler((task, failure) -> told.complete(task)));
        Group child = pool.group("parent").build().group("child").build();
        Runnable failing = throwing(new IOException());

        long id = child.task(failing).name("import").post();

        TaskInfo info = told.get();
        assertThat(info.group()).isEqualTo("child");
        assertThat(info.name()).isEqualTo("import");
        assertThat(info.id()).hasValue(id);
        assertThat(info.task()).isSameAs(failing);
    }
}
