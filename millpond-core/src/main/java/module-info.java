import org.jspecify.annotations.NullMarked;

/** One pool for tasks and timers. Start at {@link dev.millpond.Pool}. */
@NullMarked
module dev.millpond {
    requires java.management;
    requires static transitive org.jspecify;

    exports dev.millpond;
}
