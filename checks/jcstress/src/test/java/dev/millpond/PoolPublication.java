package dev.millpond;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.II_Result;
import org.openjdk.jcstress.infra.results.I_Result;

/** The happens-before edges of {@code ExecutorService}. The second thread of each race is a worker of a real pool. */
public final class PoolPublication {
    private static final Pool POOL = Pool.builder().threads(1, 1).daemon(true).build();

    private PoolPublication() {}

    @JCStressTest
    @Outcome(id = "1", expect = ACCEPTABLE, desc = "The task saw the submitter's write")
    @Outcome(expect = FORBIDDEN, desc = "It did not")
    @State
    public static class SubmitterToTask {
        private int written;

        @Actor
        public void submit(I_Result result) {
            written = 1;
            result.r1 = await(POOL.submit(() -> written));
        }
    }

    @JCStressTest
    @Outcome(id = "1", expect = ACCEPTABLE, desc = "The callback saw the scheduler's write")
    @Outcome(expect = FORBIDDEN, desc = "It did not")
    @State
    public static class SchedulerToCallback {
        private int written;

        @Actor
        public void schedule(I_Result result) {
            written = 1;
            result.r1 = await(POOL.schedule(() -> written, 1, NANOSECONDS));
        }
    }

    @JCStressTest
    @Outcome(id = "1, 1", expect = ACCEPTABLE, desc = "The caller of get saw the result and the task's other write")
    @Outcome(expect = FORBIDDEN, desc = "It missed one of them")
    @State
    public static class TaskToGet {
        private int written;

        @Actor
        public void get(II_Result result) {
            Object returned = await(POOL.submit(() -> {
                written = 1;
                return Parcel.packed();
            }));
            result.r1 = Parcel.open(returned);
            result.r2 = written;
        }
    }

    private static <T> T await(Future<T> job) {
        try {
            return job.get();
        } catch (InterruptedException | ExecutionException e) {
            throw new AssertionError(e);
        }
    }
}
