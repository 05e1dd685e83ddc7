package dev.millpond.bench.workload;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;

/** Two readings of the CPU time used so far, in nanoseconds. */
final class CpuTime {
    private static final OperatingSystemMXBean SYSTEM =
            ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

    private CpuTime() {}

    /** Includes the collector and the compiler, but moves in steps of up to 10 ms. */
    static long ofProcess() {
        return SYSTEM.getProcessCpuTime();
    }

    /** Exact, but covers live Java threads only. */
    static long ofJavaThreads() {
        long sum = 0;
        for (long id : THREADS.getAllThreadIds()) {
            sum += Math.max(0, THREADS.getThreadCpuTime(id));
        }
        return sum;
    }
}
