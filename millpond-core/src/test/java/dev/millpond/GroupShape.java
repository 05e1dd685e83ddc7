package dev.millpond;

import java.util.function.Function;
import java.util.stream.Stream;

/** The pools and groups whose drains and closes must all behave alike, though different code serves them. */
enum GroupShape {
    POOL(2, 2, pool -> pool),
    ONE_THREAD_POOL(1, 1, pool -> pool),
    POOL_WITH_A_LIMIT(2, 4, pool -> {
        pool.setLimit(2);
        return pool;
    }),
    GROUP(2, 2, pool -> pool.group("subject").build()),
    LIMITED_GROUP(2, 4, pool -> pool.group("subject").limit(2).build()),
    CHILD_OF_A_LIMITED_GROUP(
            2, 4, pool -> pool.group("parent").limit(2).build().group("subject").build()),
    LOOP(1, 4, pool -> pool.group("subject").limit(1).build()),
    PINNED_LOOP(1, 4, pool -> pool.group("subject").pinned("subject-thread").build()),
    VIRTUAL_THREADS(
            2, 4, pool -> pool.group("subject").limit(2).virtualThreads(true).build());

    static final boolean HAS_VIRTUAL_THREADS = Runtime.version().feature() >= 21;

    /** How many callbacks it runs at once. */
    final int width;

    final int workers;

    @SuppressWarnings("ImmutableEnumChecker") // The functions capture nothing.
    private final Function<Pool, Group> maker;

    GroupShape(int width, int workers, Function<Pool, Group> maker) {
        this.width = width;
        this.workers = workers;
        this.maker = maker;
    }

    static Stream<GroupShape> onThisJvm() {
        return Stream.of(values()).filter(shape -> shape != VIRTUAL_THREADS || HAS_VIRTUAL_THREADS);
    }

    Group makeIn(Pool pool) {
        return maker.apply(pool);
    }
}
