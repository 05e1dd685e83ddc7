package dev.millpond.examples.crawler;

import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.groupingBy;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;

/** When the server had each request in hand, in nanoseconds. */
final class AccessLog {
    private record Request(Page page, long arrived, long answered) {}

    private final Queue<Request> requests = new ConcurrentLinkedQueue<>();

    void add(Page page, long arrived, long answered) {
        requests.add(new Request(page, arrived, answered));
    }

    int requests() {
        return requests.size();
    }

    long distinctPages() {
        return requests.stream().map(Request::page).distinct().count();
    }

    /** Counts the requests that came before the one before them, to the same host, had been answered for this long. */
    long followingWithin(Duration gap) {
        return requests.stream()
                .sorted(comparingLong(Request::arrived))
                .collect(groupingBy(request -> request.page.host()))
                .values()
                .stream()
                .mapToLong(ofHost -> followingWithin(gap, ofHost))
                .sum();
    }

    private static long followingWithin(Duration gap, List<Request> inOrder) {
        return IntStream.range(1, inOrder.size())
                .filter(i -> inOrder.get(i).arrived - inOrder.get(i - 1).answered < gap.toNanos())
                .count();
    }

    int mostAtOnce() {
        long[] arrivals = requests.stream().mapToLong(Request::arrived).toArray();
        long[] answers = requests.stream().mapToLong(Request::answered).toArray();
        Arrays.sort(arrivals);
        Arrays.sort(answers);
        int most = 0;
        int answered = 0;
        for (int arrived = 0; arrived < arrivals.length; arrived++) {
            while (answered < arrived && answers[answered] <= arrivals[arrived]) {
                answered++;
            }
            most = Math.max(most, arrived + 1 - answered);
        }
        return most;
    }
}
