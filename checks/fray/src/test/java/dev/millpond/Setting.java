package dev.millpond;

import static dev.millpond.model.Threads.settle;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.UnaryOperator;

/** The two ways in which a group comes to run one task at a time: by its own limit, or by what its parent has left. */
enum Setting {
    LOOP,
    CHILD_OF_A_LIMITED_PARENT;

    interface Scenario {
        void run(Rig rig, Group group) throws Exception;
    }

    void explore(Scenario scenario) {
        explore(builder -> builder, scenario);
    }

    /** After each run the parent must start a task of its own, which shows that the group gave its place back. */
    void explore(UnaryOperator<GroupBuilder> settings, Scenario scenario) {
        Rig.exploreGroups((rig, pool) -> {
            CompletableFuture<Void> otherPlace = new CompletableFuture<>();
            Group parent = this == LOOP ? pool : parentWithOnePlaceLeft(pool, otherPlace);
            GroupBuilder builder = parent.group("subject");
            scenario.run(
                    rig,
                    settings.apply(this == LOOP ? builder.limit(1) : builder).build());

            Probe afterwards = new Probe();
            parent.execute(afterwards);
            rig.assertStarted(afterwards);
            otherPlace.complete(null);
        });
    }

    /** An asynchronous task takes the other place, since it needs no thread for Fray to schedule. */
    private static Group parentWithOnePlaceLeft(Pool pool, CompletionStage<Void> stage) throws InterruptedException {
        Group parent = pool.group("parent").limit(2).build();
        parent.asyncTask(() -> stage).submit();
        settle();
        return parent;
    }
}
