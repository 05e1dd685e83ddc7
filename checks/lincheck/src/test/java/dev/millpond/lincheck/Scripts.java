package dev.millpond.lincheck;

import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import org.jetbrains.kotlinx.lincheck.Actor;
import org.jetbrains.kotlinx.lincheck.execution.ExecutionScenario;

/** Scenarios written as text: calls with commas between them, each a method's name and then its numbers. */
final class Scripts {
    static final int INTERLEAVINGS = Integer.getInteger("lincheck.interleavings", 1000);
    static final int RANDOM_SCENARIOS = Integer.getInteger("lincheck.scenarios", 20);

    private Scripts() {}

    static ExecutionScenario scenario(Class<?> subject, String before, String[] threads, String after) {
        List<List<Actor>> parallel =
                Arrays.stream(threads).map(text -> calls(subject, text)).toList();
        return new ExecutionScenario(calls(subject, before), parallel, calls(subject, after), null);
    }

    private static List<Actor> calls(Class<?> subject, String text) {
        return Arrays.stream(text.split(", ")).map(call -> call(subject, call)).toList();
    }

    private static Actor call(Class<?> subject, String text) {
        List<String> words = List.of(text.split(" "));
        Method operation = Arrays.stream(subject.getMethods())
                .filter(method -> method.getName().equals(words.get(0)))
                .findFirst()
                .orElseThrow();
        return new Actor(operation, words.stream().skip(1).map(Integer::valueOf).toList());
    }
}
