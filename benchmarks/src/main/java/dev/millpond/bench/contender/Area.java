package dev.millpond.bench.contender;

/** The two jobs that an executor is measured on. */
public enum Area {
    TASKS,
    TIMERS
}
