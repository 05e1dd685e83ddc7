package dev.millpond.bench.contender;

/** The jobs that an executor is measured on. */
public enum Area {
    TASKS,
    TIMERS,
    SIZING,
    GROUPS,
    OBJECTS,
    WAITS,
    IO,
    KEYED
}
