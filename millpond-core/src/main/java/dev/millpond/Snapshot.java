package dev.millpond;

import java.time.Duration;

/**
 * A pool's counts. They are read one after another without stopping the pool, so they are exact only at rest. Then
 * {@code accepted} is the sum of {@code pending}, {@code scheduled}, {@code completed}, {@code failed}, {@code cancelled}
 * and {@code expired}. A periodic series counts as one task.
 *
 * @param uptime the time since the pool was built
 * @param workers the threads that run tasks
 * @param busyWorkers the workers that are inside a task
 * @param peakWorkers the most workers that there have been at once
 * @param pending the tasks that are waiting for a worker
 * @param scheduled the tasks that are waiting for their time to come
 * @param accepted all submissions that were not refused
 * @param completed the tasks that returned
 * @param failed the tasks that threw
 * @param cancelled the tasks that were cancelled, or discarded by a shutdown
 * @param expired the tasks that a time limit ended; a pool sets none
 * @param refused the submissions that met a full or shut-down pool
 */
public record Snapshot(
        Duration uptime,
        int workers,
        int busyWorkers,
        int peakWorkers,
        long pending,
        long scheduled,
        long accepted,
        long completed,
        long failed,
        long cancelled,
        long expired,
        long refused) {}
