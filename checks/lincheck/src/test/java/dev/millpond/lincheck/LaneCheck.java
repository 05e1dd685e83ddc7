package dev.millpond.lincheck;

import dev.millpond.lincheck.LaneOperations.OneSlotChunks;
import dev.millpond.lincheck.LaneOperations.TwoSlotChunks;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import org.jetbrains.kotlinx.lincheck.Actor;
import org.jetbrains.kotlinx.lincheck.execution.ExecutionScenario;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A lane is linearizable as a {@link SequentialLane}, and no operation waits for another thread. */
class LaneCheck {
    private static final int INTERLEAVINGS = Integer.getInteger("lincheck.interleavings", 1000);

    @ParameterizedTest
    @ValueSource(classes = {OneSlotChunks.class, TwoSlotChunks.class})
    void randomScenarios(Class<?> lane) {
        options()
                .iterations(Integer.getInteger("lincheck.scenarios", 20))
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
        List<List<Actor>> parallel =
                Arrays.stream(threads).map(LaneCheck::calls).toList();
        List<Actor> after = calls("offer 9, accepted, poll, poll, poll, poll, isEmpty");
        options()
                .iterations(0)
                .invocationsPerIteration(INTERLEAVINGS)
                .addCustomScenario(new ExecutionScenario(calls(before), parallel, after, null))
                .check(lane);
    }

    private static ModelCheckingOptions options() {
        return new ModelCheckingOptions()
                .sequentialSpecification(SequentialLane.class)
                .checkObstructionFreedom(true)
                .minimizeFailedScenario(false);
    }

    private static List<Actor> calls(String text) {
        return Arrays.stream(text.split(", ")).map(LaneCheck::call).toList();
    }

    private static Actor call(String text) {
        String[] words = text.split(" ", 2);
        Method operation = Arrays.stream(LaneOperations.class.getMethods())
                .filter(method -> method.getName().equals(words[0]))
                .findFirst()
                .orElseThrow();
        return new Actor(operation, words.length == 1 ? List.of() : List.of(Integer.valueOf(words[1])));
    }
}
