package dev.millpond;

import static dev.millpond.support.Tasks.NOTHING;
import static java.util.concurrent.TimeUnit.HOURS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

/** A drain or a waiting close refuses a callback that it would wait for, and no other. */
class SelfWaitTest extends ShapeFixture {
    enum Wait {
        DRAIN,
        TIMED_DRAIN,
        CLOSE,
        BOUNDED_CLOSE,
        CANCELLING_CLOSE;

        Void on(Group group) throws InterruptedException {
            switch (this) {
                case DRAIN -> group.drain();
                case TIMED_DRAIN -> group.drain(AMPLE);
                case CLOSE -> group.close();
                case BOUNDED_CLOSE -> group.close(AMPLE);
                case CANCELLING_CLOSE -> group.discardAndClose();
            }
            return null;
        }
    }

    @Test
    void aWaitFromTheGroupsOwnCallbackThrowsAndChangesNothing() {
        assertEveryWaitIsRefusedIn(group);
    }

    @Test
    void soDoesAWaitFromACallbackOfAGroupBelow() {
        assertEveryWaitIsRefusedIn(
                group.group("child").build().group("grandchild").build());
    }

    @Test
    void aCallbackMayWaitForAnIdleChildOfItsGroup() throws Exception {
        for (Wait wait : Wait.values()) {
            Group child = group.group("child").build();
            group.submit(() -> wait.on(child)).get();
            assertThat(child.isTerminated())
                    .as("after %s", wait)
                    .isEqualTo(wait.name().endsWith("CLOSE"));
        }
    }

    @Test
    void aCallbackOfAnotherPoolMayWait() throws Exception {
        Group other = pool(1, 1).group("other").build();
        for (Wait wait : Wait.values()) {
            other.submit(() -> wait.on(group)).get();
        }
        assertThat(group.isTerminated()).isTrue();
    }

    @Test
    void aCallbackMayDiscardAndShutDownItsOwnGroupSinceNeitherWaits() throws Exception {
        occupy(group, shape.width - 1);
        Runnable pending = counted("pending");
        Job<List<TaskInfo>> discarded = group.submit(() -> {
            group.execute(pending);
            List<TaskInfo> infos = group.discardPending();
            group.shutdown();
            return infos;
        });
        assertThat(tasksOf(discarded.get())).containsExactly(pending);
        assertThat(group.isShutdown()).isTrue();
    }

    private void assertEveryWaitIsRefusedIn(Group caller) {
        Job<?> distant = group.schedule(NOTHING, 12, HOURS);
        for (Wait wait : Wait.values()) {
            assertThatThrownBy(caller.submit(() -> wait.on(group))::get, "%s", wait)
                    .cause()
                    .isInstanceOf(IllegalStateException.class)
                    .hasMessageContaining(group.name());
        }
        assertThat(group.isShutdown()).isFalse();
        assertThat(distant.isDone()).isFalse();
    }
}
