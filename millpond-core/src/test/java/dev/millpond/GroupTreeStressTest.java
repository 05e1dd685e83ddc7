package dev.millpond;

import static dev.millpond.support.Eventually.awaitTermination;
import static dev.millpond.support.Tasks.NOTHING;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.SplittableRandom;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import org.junit.jupiter.api.Test;

/**
 * Several threads do every operation on a random tree of groups. Each accepted task must end exactly once, no limit or
 * capacity may be passed, nothing may run after its group has terminated, and every snapshot must add up.
 */
class GroupTreeStressTest extends StressFixture {
    private static final int OPERATORS = 4;
    private static final int OPERATIONS_EACH = 150;

    private final ScheduledExecutorService outside = own(Executors.newSingleThreadScheduledExecutor());

    @Test
    void aTreeThatIsEndedOnceItsOperatorsHaveFinishedBalances() {
        repeat(random -> audit(random, tree -> {
            onThreads(OPERATORS, random, share -> tree.operate(OPERATIONS_EACH, share));
            tree.end(tree.root, random);
        }));
    }

    @Test
    void aTreeThatEveryOperatorEndsUnderTheOthersBalances() {
        repeat(random -> audit(
                random,
                tree -> onThreads(OPERATORS, random, share -> {
                    tree.operate(share.nextInt(OPERATIONS_EACH), share);
                    tree.end(tree.root, share);
                    tree.operate(10, share);
                })));
    }

    /** The pool's first rule puts all its groups under one lock, and one that has terminated must not be left out. */
    @Test
    void aClosedChildCannotUpsetItsParentsCountsOnceThePoolHasGainedARule() {
        repeat(random -> {
            Pool pool = pool(0, 1);
            Group parent = pool.group("parent").build();
            Group before = parent.group("closed before").build();
            Group after = parent.group("closed after").build();
            before.close();
            pool.setLimit(1);
            after.close();

            long offers = 20_000;
            onThreads(OPERATORS, random, share -> {
                for (long i = 0; i < offers; i++) {
                    (share.nextBoolean() ? before : after).offer(NOTHING);
                }
            });
            assertThat(parent.snapshot().refused()).isEqualTo(OPERATORS * offers);
        });
    }

    private interface Workload {
        void driveAndEnd(RandomTree tree) throws Exception;
    }

    private void audit(SplittableRandom random, Workload workload) throws Exception {
        var tree = new RandomTree(random, outside);
        Group pool = own(tree.root.group);
        Future<?> resumer = outside.scheduleWithFixedDelay(tree::resumeAll, 2, 2, MILLISECONDS);
        workload.driveAndEnd(tree);
        resumer.cancel(false);

        awaitTermination(pool);
        tree.assertBalanced();
    }
}
