package dev.millpond;

import dev.millpond.support.Failures;
import dev.millpond.support.Fixture;
import dev.millpond.support.Gate;
import dev.millpond.support.ObservedClock;
import dev.millpond.support.Subject;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** The base of the tests of what every kind of group, and the pool, adds to the JDK's contract. Time stands still. */
@ParameterizedClass(name = "{0}")
@MethodSource("dev.millpond.support.Subject#groups")
abstract class GroupContract extends Fixture {
    final ObservedClock clock = new ObservedClock();
    final Failures failures = new Failures();

    @Parameter
    Subject subject;

    Group group;

    @BeforeEach
    final void createGroup() {
        group = (Group) own(subject.factory().create(pool -> build(configure(pool))));
    }

    /** Sets up the pool that is, or is behind, the group. */
    PoolBuilder configure(PoolBuilder pool) {
        return pool.errorHandler(failures).tuning(tuning -> tuning.withClock(clock));
    }

    /** Takes every place, so that tasks submitted from now on stay pending. */
    final Gate saturate() {
        return occupy(group, subject.parallelism());
    }

    /** Gives whatever could wrongly start a chance to. A task that should run may still not have. */
    static void allowStrayStarts() throws InterruptedException {
        Thread.sleep(10);
    }
}
