package dev.millpond;

import dev.millpond.support.Fixture;
import dev.millpond.support.Gate;
import dev.millpond.support.Subject;
import java.util.concurrent.ScheduledExecutorService;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** The base of the contract tests, each of which runs against every {@link Subject}. */
@ParameterizedClass(name = "{0}")
@MethodSource("dev.millpond.support.Subject#all")
abstract class ExecutorContract extends Fixture {
    @Parameter
    Subject subject;

    ScheduledExecutorService executor;

    @BeforeEach
    final void createExecutor() {
        executor = own(subject.factory().create(this::build));
    }

    /** Holds every worker, so that tasks submitted from now on stay pending. */
    final Gate saturate() {
        return occupy(executor, subject.parallelism());
    }
}
