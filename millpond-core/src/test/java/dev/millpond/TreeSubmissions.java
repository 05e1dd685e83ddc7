package dev.millpond;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.util.SplittableRandom;

/** Hands a {@link TreeTask} to its group in any of the ways that there are. */
final class TreeSubmissions {
    private TreeSubmissions() {}

    /** Returns false, or throws, if the task is refused. */
    static boolean submit(TreeTask task, boolean withDelays, SplittableRandom random) throws InterruptedException {
        Group group = task.node.group;
        Runnable plain = task;
        switch (random.nextInt(withDelays ? 14 : 10)) {
            case 0 -> group.execute(plain);
            case 1 -> task.job = group.submit(plain);
            case 2 -> task.id = group.post(plain);
            case 3 -> group.put(plain);
            case 4 -> {
                return group.offer(plain);
            }
            case 5 -> {
                return group.offer(plain, TreeTask.aMoment(random));
            }
            case 6, 7, 8 -> {
                return withSettings(group.task(plain), task, random);
            }
            case 9 -> {
                task.async = true;
                return withSettings(group.asyncTask(task), task, random);
            }
            case 10 -> task.job = group.schedule(plain, TreeTask.aMoment(random).toNanos(), NANOSECONDS);
            case 11 -> task.id = group.postAfter(TreeTask.aMoment(random), plain);
            case 12 -> {
                return withSettings(group.task(plain).after(TreeTask.aMoment(random)), task, random);
            }
            default -> {
                task.series = true;
                task.job = random.nextBoolean()
                        ? group.scheduleWithFixedDelay(plain, 0, 2, MILLISECONDS)
                        : group.task(plain).every(Duration.ofMillis(2)).submit();
            }
        }
        return true;
    }

    private static boolean withSettings(TaskBuilder<Void> builder, TreeTask task, SplittableRandom random)
            throws InterruptedException {
        if (random.nextBoolean()) {
            builder.maxQueueWait(TreeTask.aMoment(random));
        }
        if (random.nextBoolean()) {
            builder.maxRunTime(TreeTask.aMoment(random));
        }
        // Only its job tells whether a forced stop cancelled an asynchronous task.
        switch (random.nextInt(task.async ? 1 : 0, 5)) {
            case 0 -> task.id = builder.post();
            case 1 -> task.job = builder.submit();
            case 2 -> task.job = builder.put();
            case 3 -> task.job = builder.offer().orElse(null);
            default -> task.job = builder.offer(TreeTask.aMoment(random)).orElse(null);
        }
        return task.id != 0 || task.job != null;
    }
}
