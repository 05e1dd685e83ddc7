package dev.millpond.cron;

import dev.millpond.Schedule;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

final class DueTimes {
    private DueTimes() {}

    static Stream<Instant> after(Schedule schedule, Instant start) {
        return Stream.iterate(start, last -> schedule.firstAfter(last).orElseThrow())
                .skip(1);
    }

    static List<String> words(String text) {
        return List.of(text.split(" +"));
    }
}
