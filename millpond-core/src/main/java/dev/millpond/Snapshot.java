package dev.millpond;

import java.time.Duration;

/**
 * The counts of a pool or a group, with all the groups below it. They are read without stopping the work, so they are exact only at rest. Then
 * {@code accepted} is the sum of {@code pending}, {@code scheduled}, {@code completed}, {@code failed}, {@code cancelled}
 * and {@code expired}. A periodic series counts as one task, and so does each callback of an object, from when it is queued.
 *
 * @param uptime the time since the pool was built
 * @param workers the pool's threads that run tasks, without pinned and virtual ones
 * @param busyWorkers the workers that are inside a task; for a group, the places in use under its limit
 * @param peakWorkers the most workers that there have been at once
 * @param pending the tasks that are waiting for a worker
 * @param scheduled the tasks that are waiting for their time to come
 * @param accepted all submissions that were not refused
 * @param completed the tasks that returned
 * @param failed the tasks that threw
 * @param cancelled the tasks that were cancelled, or discarded by a shutdown
 * @param expired the tasks that a time limit ended
 * @param refused the submissions that met a full or shut-down group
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
