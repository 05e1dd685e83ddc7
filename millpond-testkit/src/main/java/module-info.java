import org.jspecify.annotations.NullMarked;

/** Tests of timers and time limits that take no real time. Start at {@link dev.millpond.testkit.ManualClock}. */
@NullMarked
module dev.millpond.testkit {
    requires transitive dev.millpond;

    exports dev.millpond.testkit;
}
