import org.jspecify.annotations.NullMarked;

/** Schedules from cron expressions. Start at {@link dev.millpond.cron.Cron}. */
@NullMarked
@SuppressWarnings("requires-automatic") // cron-utils fixes its module's name in its manifest.
module dev.millpond.cron {
    requires transitive dev.millpond;
    requires com.cronutils;

    exports dev.millpond.cron;
}
