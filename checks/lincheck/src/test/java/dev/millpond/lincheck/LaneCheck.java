package dev.millpond.lincheck;

import static dev.millpond.lincheck.Scripts.INTERLEAVINGS;
import static dev.millpond.lincheck.Scripts.RANDOM_SCENARIOS;

import dev.millpond.lincheck.LaneOperations.OneSlotChunks;
import dev.millpond.lincheck.LaneOperations.TwoSlotChunks;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A lane is linearizable as a {@link SequentialLane}, and no operation waits for another thread. */
class LaneCheck {
    @ParameterizedTest
    @ValueSource(classes = {OneSlotChunks.class, TwoSlotChunks.class})
    void randomScenarios(Class<?> lane) {
        options()
                .iterations(RANDOM_SCENARIOS)
                .invocationsPerIteration(INTERLEAVINGS / 5)
                .threads(3)
                .actorsPerThread(2)
                .actorsBefore(2)
                .actorsAfter(3)
                .check(lane);
    }

    @Test
    void offersAgainstPollsAcrossAChunkEdge() {
        check(TwoSlotChunks.class, "offer 1", "offer 2, poll", "offer 3, isEmpty", "poll, poll");
    }

    @Test
    void closeAgainstOffersAcrossAChunkEdge() {
        check(TwoSlotChunks.class, "offer 1", "offer 2, offer 3", "close, accepted", "offer 4, poll");
    }

    @Test
    void unlinkingAgainstTheHeadAndTheTail() {
        check(OneSlotChunks.class, "offer 1, offer 2, offer 3", "remove 2", "poll, poll", "offer 4, remove 3");
    }

    /** Checks one scenario, given as the calls that set it up and the calls of each thread. It ends by draining. */
    private static void check(Class<?> lane, String before, String... threads) {
        String after = "offer 9, accepted, poll, poll, poll, poll, isEmpty";
        options()
                .iterations(0)
                .invocationsPerIteration(INTERLEAVINGS)
                .addCustomScenario(Scripts.scenario(lane, before, threads, after))
                .check(lane);
    }

    private static ModelCheckingOptions options() {
        return new ModelCheckingOptions()
                .sequentialSpecification(SequentialLane.class)
                .checkObstructionFreedom(true)
                .minimizeFailedScenario(false);
    }
}
