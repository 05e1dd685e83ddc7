package dev.millpond.bench.workload;

/** What a workload reports. Less is better for each. */
public enum Metric {
    TIME("time, ns/op"),
    CPU("CPU, ns/op"),
    MEDIAN_WAIT("median wait, us"),
    MEDIAN_LATENESS("median lateness, us"),
    P99_LATENESS("p99 lateness, us"),
    TIMER_BYTES("bytes per timer"),
    GROUP_BYTES("bytes per group"),
    KEY_BYTES("bytes per key"),
    LEFT_BYTES("bytes left per key"),
    ALLOCATED("bytes allocated/op"),
    WAKE_UPS("wake-ups"),
    ELAPSED("time, ms"),
    PEAK_THREADS("peak threads"),
    LIVE_THREADS("mean live threads"),
    BUSY_THREADS("mean busy threads"),
    FIRED_EARLY("timers fired early");

    private final String label;

    Metric(String label) {
        this.label = label;
    }

    public String label() {
        return label;
    }
}
