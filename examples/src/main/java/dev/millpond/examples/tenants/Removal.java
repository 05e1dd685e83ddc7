package dev.millpond.examples.tenants;

import dev.millpond.CloseReport;
import dev.millpond.Group;
import dev.millpond.TaskInfo;
import dev.millpond.examples.Report;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;

/** Removes a tenant that has more queued than fits in its grace period, a distant timer, and a task that is stuck. */
final class Removal {
    private static final int EXPORTS = 300;
    private static final long EXPORT_MILLIS = 10;
    private static final String EXPORT = "export";
    private static final String INVOICE = "invoice";
    private static final String STUCK = "stuck-call";

    private final Tenant tenant;
    private final Duration grace;
    private final AtomicInteger exportsStarted = new AtomicInteger();
    private final Semaphore stuckCallAnswer = new Semaphore(0);

    Removal(Tenant tenant, Duration grace) {
        this.tenant = tenant;
        this.grace = grace;
    }

    record Outcome(CloseReport left, Duration took, int connectionClosesWhileStuck) {}

    Outcome run() throws InterruptedException {
        try {
            giveWork(tenant.group);
            long start = System.nanoTime();
            CloseReport left = tenant.group.close(grace);
            return new Outcome(left, Duration.ofNanos(System.nanoTime() - start), tenant.connectionCloses.get());
        } finally {
            stuckCallAnswer.release();
        }
    }

    private void giveWork(Group group) throws InterruptedException {
        var stuck = new CountDownLatch(1);
        Runnable call = () -> {
            stuck.countDown();
            stuckCallAnswer.acquireUninterruptibly(); // As a socket read would, it ignores the close's interrupt.
        };
        group.task(call).name(STUCK).post();
        stuck.await();

        group.task(() -> {}).name(INVOICE).after(Duration.ofHours(12)).post();
        for (int i = 0; i < EXPORTS; i++) {
            group.task(this::export).name(EXPORT).post();
        }
    }

    private void export() {
        exportsStarted.incrementAndGet();
        try {
            Thread.sleep(EXPORT_MILLIS);
        } catch (InterruptedException graceIsOver) {
            Thread.currentThread().interrupt();
        }
    }

    /** For after the tenant's group has terminated. */
    void audit(Outcome outcome, Report report) {
        CloseReport left = outcome.left();
        report.show(
                "removal",
                String.format(
                        Locale.ROOT,
                        "returned after %d ms of %d ms grace; discarded %d tasks; still running: %s",
                        outcome.took().toMillis(),
                        grace.toMillis(),
                        left.discarded().size(),
                        left.running().stream().map(TaskInfo::name).toList()));
        report.checkEqual(
                "exports started + handed back = given",
                exportsStarted.get() + count(left.discarded(), EXPORT),
                EXPORTS);
        report.checkEqual("the distant timer was handed back", count(left.discarded(), INVOICE), 1);
        report.checkEqual("the stuck task was named", count(left.running(), STUCK), 1);
        report.checkEqual("its connection stayed open meanwhile", outcome.connectionClosesWhileStuck(), 0);
    }

    private static long count(List<TaskInfo> tasks, String name) {
        return tasks.stream().filter(task -> task.name().equals(name)).count();
    }
}
