package dev.millpond;

import static dev.millpond.model.Threads.dawdle;
import static dev.millpond.model.Threads.race;
import static dev.millpond.model.Threads.settle;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.model.Action;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A submission that races with a drain or a close is refused, discarded or run, and none outlasts the wait for it. */
class WorkCheck {
    @Test
    void drainAgainstSubmit() {
        Rig.exploreObjects((rig, group) -> {
            Item item = new Item(group);
            item.submit();
            race(item::submit, () -> {
                dawdle();
                int before = item.accepted.get();
                item.work.drain();
                assertThat(item.ends).as("runs over by the drain").hasValueGreaterThanOrEqualTo(before);
            });
            item.work.drain();
            assertThat(item.ends).as("runs").hasValue(2);
        });
    }

    @Test
    void discardAndCloseAgainstSubmitFromOutsideAndFromTheCallback() {
        Rig.exploreObjects((rig, group) -> {
            Item item = new Item(group);
            item.submitsItselfOnce = true;
            item.submit();
            dawdle();
            AtomicInteger endsThen = new AtomicInteger();
            Action stream = () -> {
                for (int sent = 0; sent < 4; sent++) {
                    item.submitUnless(IllegalStateException.class);
                }
            };
            race(stream, () -> {
                item.work.discardAndClose();
                endsThen.set(item.ends.get());
            });
            settle();
            assertThat(item.ends).as("runs, which were all over by the close").hasValue(endsThen.get());
        });
    }

    @ParameterizedTest
    @EnumSource
    void theGroupsCloseAgainstSubmit(Setting setting) {
        setting.explore((rig, group) -> {
            Item item = new Item(group);
            item.submit();
            AtomicInteger endsThen = new AtomicInteger();
            race(() -> item.submitUnless(RejectedExecutionException.class), () -> {
                group.shutdown();
                Rig.awaitTermination(group);
                endsThen.set(item.ends.get());
            });
            assertThat(endsThen).as("runs over by the close").hasValue(item.accepted.get());
        });
    }

    @Test
    void theGroupsCancellingCloseAgainstSubmit() {
        Rig.exploreObjects((rig, group) -> {
            Item item = new Item(group);
            item.submit();
            dawdle();
            AtomicInteger endsThen = new AtomicInteger();
            race(() -> item.submitUnless(RejectedExecutionException.class), () -> {
                assertThat(group.discardAndClose().closed())
                        .as("objects closed")
                        .containsExactly(item.work);
                endsThen.set(item.ends.get());
            });
            settle();
            assertThat(item.ends).as("runs, which were all over by the close").hasValue(endsThen.get());
            assertThat(item.ends.get() + group.snapshot().cancelled())
                    .as("submissions run or discarded")
                    .isEqualTo(item.accepted.get());
        });
    }

    private static final class Item {
        final AtomicInteger accepted = new AtomicInteger();
        final AtomicInteger ends = new AtomicInteger();
        final Work work;
        volatile boolean submitsItselfOnce;

        Item(Group group) {
            work = group.work(this::run);
        }

        private void run() {
            if (submitsItselfOnce) {
                submitsItselfOnce = false;
                work.submit();
            }
            ends.incrementAndGet();
        }

        void submit() {
            work.submit();
            accepted.incrementAndGet();
        }

        void submitUnless(Class<? extends RuntimeException> refusal) {
            try {
                submit();
            } catch (RuntimeException thrown) {
                assertThat(thrown).isInstanceOf(refusal);
                assertThat(work.isClosed()).as("closed after a refusal").isTrue();
            }
        }
    }
}
