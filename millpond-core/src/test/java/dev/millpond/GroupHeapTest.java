package dev.millpond;

import static dev.millpond.support.Tasks.NOTHING;
import static java.time.Duration.ofHours;
import static java.util.concurrent.TimeUnit.HOURS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.support.ForkedJvm;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.RejectedExecutionException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Loads that would exhaust a small heap if a group held on to too much. Running out fails the forked JVM. */
@Tag("once")
class GroupHeapTest {
    private static final int HEAP_MEGABYTES = 32;

    /** What a runaway producer makes. */
    enum Product {
        EXECUTED,
        SUBMITTED,
        POSTED,
        SCHEDULED,
        POSTED_WITH_A_DELAY,
        TIME_LIMITED,
        POSTED_WITH_EVERY_SETTING;

        void give(Group group, Runnable task) {
            switch (this) {
                case EXECUTED -> group.execute(task);
                case SUBMITTED -> group.submit(task);
                case POSTED -> group.post(task);
                case SCHEDULED -> group.schedule(task, 1, HOURS);
                case POSTED_WITH_A_DELAY -> group.postAfter(ofHours(1), task);
                case TIME_LIMITED -> group.task(task).maxQueueWait(ofHours(1)).submit();
                case POSTED_WITH_EVERY_SETTING ->
                    group.task(task)
                            .name("name")
                            .maxQueueWait(ofHours(1))
                            .maxRunTime(ofHours(1))
                            .post();
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void aRunawayProducerIsRefusedBeforeTheHeapIsFull(Product product) throws Exception {
        assertRefusedNearTheLimit(product, 1);
    }

    @Test
    void groupsShareThePoolsLimit() throws Exception {
        assertRefusedNearTheLimit(Product.SUBMITTED, 100);
    }

    @Test
    void cancelledTasksDoNotPileUpBehindALiveOne() throws Exception {
        assertThat(ForkedJvm.run(CancelledInLine.class, 16)).containsExactly("cancelled 2997000");
    }

    private static void assertRefusedNearTheLimit(Product product, int groups) throws Exception {
        List<String> output = ForkedJvm.run(RunawayProducer.class, HEAP_MEGABYTES, product.name(), "" + groups);

        assertThat(output).hasSize(2);
        long plainTasks = (HEAP_MEGABYTES << 20) / 128;
        // A task with an id or a time limit is larger, and may count as several.
        assertThat(Long.parseLong(output.get(0))).isBetween(plainTasks / 5, plainTasks * 12 / 10);
        assertThat(output.get(1)).contains("tenant").containsPattern("limit.*\\d{6}");
    }

    private static List<Group> pausedGroups(int count) {
        Pool pool = Pool.builder().daemon(true).build();
        List<Group> groups =
                Stream.generate(pool.group("tenant")::build).limit(count).toList();
        groups.forEach(Group::pause);
        return groups;
    }

    static final class RunawayProducer {
        public static void main(String[] args) {
            Product product = Product.valueOf(args[0]);
            List<Group> groups = pausedGroups(Integer.parseInt(args[1]));
            int accepted = 0;
            try {
                for (; ; accepted++) {
                    byte[] payload = new byte[8];
                    product.give(groups.get(accepted % groups.size()), () -> Arrays.fill(payload, (byte) 1));
                }
            } catch (RejectedExecutionException refusal) {
                System.out.println(accepted);
                System.out.println(refusal.getMessage());
            }
        }
    }

    static final class CancelledInLine {
        public static void main(String[] args) {
            Group group = pausedGroups(1).get(0);
            for (int batch = 0; batch < 1_000; batch++) {
                List<Runnable> cancels = new ArrayList<>();
                for (int i = 0; i < 999; i++) {
                    long id = group.post(NOTHING);
                    cancels.add(() -> group.cancel(id));
                    cancels.add(group.submit(NOTHING)::tryCancel);
                    cancels.add(group.task(NOTHING).maxQueueWait(ofHours(1)).submit()::tryCancel);
                }
                // Live tasks lie on both sides of the dead ones, so trimming the ends is not enough.
                group.execute(NOTHING);
                cancels.forEach(Runnable::run);
            }
            System.out.println("cancelled " + group.snapshot().cancelled());
        }
    }
}
