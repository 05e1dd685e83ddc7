package dev.millpond.testkit;

import dev.millpond.Group;
import dev.millpond.GroupBuilder;
import dev.millpond.Pool;
import dev.millpond.PoolBuilder;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** The kinds of place in which a task can run. Each takes its own way through the library. */
enum Venue {
    /** A pool with no rule but the time limits, if any. */
    POOL(2, 2, null),
    ONE_THREAD_POOL(1, 1, null),
    GROUP(2, 2, group -> group),
    LIMITED_GROUP(4, 2, group -> group.limit(2)),
    LOOP(4, 1, group -> group.limit(1)),
    PINNED_LOOP(4, 1, group -> group.pinned("pinned"));

    /** The time limits of a venue as a whole. */
    record Rules(Duration maxQueueWait, Duration maxRunTime) {
        static final Duration FOREVER = ChronoUnit.FOREVER.getDuration();
        static final Rules NONE = new Rules(FOREVER, FOREVER);

        static Rules maxQueueWait(Duration limit) {
            return new Rules(limit, FOREVER);
        }

        static Rules maxRunTime(Duration limit) {
            return new Rules(FOREVER, limit);
        }
    }

    /** How many tasks can run at once. */
    final int width;

    private final int threads;

    @SuppressWarnings("ImmutableEnumChecker") // The lambdas have no state.
    private final UnaryOperator<GroupBuilder> group;

    Venue(int threads, int width, UnaryOperator<GroupBuilder> group) {
        this.threads = threads;
        this.width = width;
        this.group = group;
    }

    Group open(PoolBuilder pool, Rules rules, Function<PoolBuilder, Pool> build) {
        pool.threads(0, threads);
        boolean limited = !rules.equals(Rules.NONE);
        if (group == null) {
            return build.apply(limited ? pool.maxQueueWait(rules.maxQueueWait()).maxRunTime(rules.maxRunTime()) : pool);
        }
        GroupBuilder builder = group.apply(build.apply(pool).group("venue"));
        return (limited ? builder.maxQueueWait(rules.maxQueueWait()).maxRunTime(rules.maxRunTime()) : builder).build();
    }
}
