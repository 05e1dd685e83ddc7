import org.jspecify.annotations.NullMarked;

/** One pool for tasks, timers, waits and I/O. Start at {@link dev.millpond.Pool}. */
@NullMarked
@SuppressWarnings("module") // The testkit is compiled later.
module dev.millpond {
    requires java.management;
    requires static transitive org.jspecify;

    exports dev.millpond;
    exports dev.millpond.io;
    exports dev.millpond.keyed;
    exports dev.millpond.waits;
    exports dev.millpond.internal.worker to
            dev.millpond.testkit;
}
