package dev.millpond.lincheck;

import static dev.millpond.lincheck.Scripts.INTERLEAVINGS;
import static dev.millpond.lincheck.Scripts.RANDOM_SCENARIOS;
import static org.jetbrains.lincheck.datastructures.ManagedStrategyGuaranteeKt.forClasses;

import dev.millpond.lincheck.QueueOperations.MergingInACrowd;
import dev.millpond.lincheck.QueueOperations.Refusing;
import org.jetbrains.lincheck.datastructures.ManagedStrategyGuarantee;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;
import org.junit.jupiter.api.Test;

/** A keyed queue and a table of replies are linearizable as simple maps, with keys whose hashes all collide. */
class KeyTableCheck {
    private static final String LOOK_AT_THE_QUEUE = "counts, peek 1, peek 2, peek 3, takeReady";

    /** These run before or after the threads. */
    private static final ManagedStrategyGuarantee SET_UP_AND_END = forClasses(name -> name.startsWith("dev.millpond."))
            .methods("setUp", "build", "closeNow")
            .ignore();

    /** These have long paths and no protocol of their own, so a switch between their calls shows what one inside would. */
    private static final ManagedStrategyGuarantee SINGLE_STEPS = forClasses(
                    "dev.millpond.keyed.KeyTable", "dev.millpond.keyed.ReadyItems", "dev.millpond.keyed.Timetable")
            .allMethods()
            .treatAsAtomic();

    private static final ManagedStrategyGuarantee THE_GROUPS_PART = forClasses("dev.millpond.internal.group.Dispenser")
            .methods("tellGroup")
            .treatAsAtomic();

    @Test
    void aQueueThatRefusesDuplicates() {
        check(
                Refusing.class,
                SequentialQueue.class,
                "addHeld 1 1",
                LOOK_AT_THE_QUEUE,
                "add 2 2, markReady 1",
                "add 3 3, addHeld 2 4");
    }

    @Test
    void aQueueThatMergesDuplicates() {
        check(
                MergingInACrowd.class,
                SequentialQueue.Merging.class,
                "addHeld 1 1",
                LOOK_AT_THE_QUEUE,
                "add 1 2, markReady 1",
                "add 1 3, remove 1");
    }

    @Test
    void replies() {
        check(
                ReplyOperations.class,
                SequentialReplies.class,
                "watch 1, expect 2",
                "outcome, size, expect 1, expect 2",
                "complete 1, expect 1",
                "fail 1, failAll");
    }

    /** Checks the given scenario and then random ones. They share a run, since each run instruments the classes anew. */
    private static void check(Class<?> real, Class<?> model, String before, String after, String... threads) {
        new ModelCheckingOptions()
                .sequentialSpecification(model)
                .addGuarantee(SET_UP_AND_END)
                .addGuarantee(SINGLE_STEPS)
                .addGuarantee(THE_GROUPS_PART)
                .minimizeFailedScenario(false)
                .addCustomScenario(Scripts.scenario(real, before, threads, after))
                .iterations(RANDOM_SCENARIOS / 5)
                .invocationsPerIteration(INTERLEAVINGS / 25)
                .threads(2)
                .actorsPerThread(2)
                .actorsBefore(3)
                .actorsAfter(3)
                .check(real);
    }
}
