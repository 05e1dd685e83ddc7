package dev.millpond;

import static dev.millpond.Cancellation.CANCELLED;
import static dev.millpond.support.Tasks.NOTHING;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millpond.support.Fixture;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class GroupArgumentsTest extends Fixture {
    private static final List<Duration> NOT_POSITIVE = List.of(Duration.ZERO, ofSeconds(-4));

    private final Pool pool = pool(2, 2);
    private final Group group = pool.group("group").limit(2).capacity(5).build();

    @Test
    void aNullSettingIsRefused() {
        PoolBuilder poolBuilder = Pool.builder();
        GroupBuilder builder = pool.group("group");
        TaskBuilder<Void> task = group.task(NOTHING);
        assertNullRefused(
                () -> poolBuilder.maxQueueWait(null),
                () -> poolBuilder.maxRunTime(null),
                () -> poolBuilder.context(null),
                () -> pool.group(null),
                () -> builder.maxQueueWait(null),
                () -> builder.maxRunTime(null),
                () -> builder.context(null),
                () -> builder.errorHandler(null),
                () -> builder.priority(null),
                () -> builder.pinned(null),
                () -> builder.resource(null),
                () -> task.name(null),
                () -> task.maxQueueWait(null),
                () -> task.maxRunTime(null),
                () -> task.after(null),
                () -> task.every(null));
    }

    @Test
    void aNullTaskOrTimeIsRefusedAndChangesNothing() {
        for (Group target : List.of(pool, group)) {
            assertNullRefused(
                    () -> target.offer(null),
                    () -> target.offer(null, ofSeconds(1)),
                    () -> target.offer(NOTHING, null),
                    () -> target.put(null),
                    () -> target.post(null),
                    () -> target.postAfter(null, NOTHING),
                    () -> target.postAfter(ofSeconds(1), null),
                    () -> target.postEvery(null, NOTHING),
                    () -> target.postEvery(ofSeconds(1), null),
                    () -> target.task((Runnable) null),
                    () -> target.task((Callable<?>) null),
                    () -> target.asyncTask(null),
                    () -> target.task(NOTHING).offer(null),
                    () -> target.drain(null),
                    () -> target.close(null));
            assertThat(target.snapshot().accepted()).isZero();
            assertThat(target.isShutdown()).isFalse();
        }
    }

    @Test
    void aSenselessRuleOfAPoolIsNamedWithItsValueAndChangesNothing() {
        PoolBuilder builder = Pool.builder().limit(3).capacity(7);
        assertCountsChecked(builder::limit, builder::capacity);
        assertMustBePositive("maxQueueWait", builder::maxQueueWait);
        assertMustBePositive("maxRunTime", builder::maxRunTime);
        assertRules(build(builder), 3, 7);
    }

    @Test
    void aSenselessRuleOfAGroupIsNamedWithItsValueAndChangesNothing() {
        GroupBuilder builder = pool.group("group").limit(3).capacity(7);
        assertCountsChecked(builder::limit, builder::capacity);
        assertMustBePositive("maxQueueWait", builder::maxQueueWait);
        assertMustBePositive("maxRunTime", builder::maxRunTime);
        assertRefused(() -> builder.pinned(" "), "blank");
        assertRefused(() -> pool.group(" "), "name", "blank");
        assertRules(builder.build(), 3, 7);
    }

    @Test
    void aSenselessChangeOfRuleIsNamedWithItsValueAndChangesNothing() {
        assertCountsChecked(group::setLimit, group::setCapacity);
        assertCountsChecked(pool::setLimit, pool::setCapacity);
        assertRules(group, 2, 5);
        assertRules(pool, Group.UNLIMITED, Group.UNLIMITED);
    }

    @Test
    void aSenselessSettingOfATaskIsNamedWithItsValueAndChangesNothing() throws Exception {
        TaskBuilder<String> task = group.task(() -> "result");
        assertMustBePositive("maxQueueWait", task::maxQueueWait);
        assertMustBePositive("maxRunTime", task::maxRunTime);
        assertRefused(() -> task.name(" "), "name", "blank");
        assertMustBePositive("period", task::every);
        assertMustBePositive("period", period -> group.postEvery(period, NOTHING));

        assertThat(task.submit().get()).isEqualTo("result");
        assertThat(group.snapshot().accepted()).isOne();
    }

    @Test
    void settingsThatContradictEachOtherAreNamed() {
        assertThatIllegalStateException()
                .isThrownBy(pool.group("loop").pinned("thread").limit(2)::build)
                .withMessageContainingAll("pinned", "limit(2)");
        assertThatIllegalStateException()
                .isThrownBy(() -> group.asyncTask(CompletableFuture::new).every(ofSeconds(1)))
                .withMessageContainingAll("asynchronous", "repeat");
    }

    @Test
    void extremeButSensibleSettingsWork() throws Exception {
        Duration forever = ChronoUnit.FOREVER.getDuration();
        Group loose = pool.group("loose")
                .limit(Group.UNLIMITED)
                .capacity(Group.UNLIMITED)
                .maxQueueWait(forever)
                .maxRunTime(forever.dividedBy(2))
                .build();
        List<Long> distant = List.of(loose.postAfter(forever, NOTHING), loose.postEvery(forever, NOTHING));

        assertThat(loose.task(() -> "now").after(forever.negated()).submit().get())
                .isEqualTo("now");
        assertThat(distant).map(loose::cancel).containsOnly(CANCELLED);
    }

    @Test
    void oneBuilderMakesSeparateGroupsThatItNoLongerAffects() {
        GroupBuilder builder = pool.group("tenant").limit(2);
        Group first = builder.build();
        Group second = builder.limit(3).build();
        first.shutdown();

        assertThat(List.of(first, second)).map(Group::limit).containsExactly(2, 3);
        assertThat(second.isShutdown()).isFalse();
    }

    @Test
    void aShutDownGroupMakesNoChildren() {
        GroupBuilder builder = group.group("child");
        group.shutdown();
        assertThatThrownBy(builder::build)
                .isInstanceOf(RejectedExecutionException.class)
                .hasMessageContaining(group.name());
    }

    private static void assertCountsChecked(Consumer<Integer> limit, Consumer<Integer> capacity) {
        assertRefused(() -> limit.accept(0), "limit", "0");
        assertRefused(() -> limit.accept(-3), "limit", "-3");
        assertRefused(() -> capacity.accept(-1), "capacity", "-1");
    }

    private static void assertMustBePositive(String setting, Consumer<Duration> setter) {
        NOT_POSITIVE.forEach(time -> assertRefused(() -> setter.accept(time), setting, time.toString()));
    }

    private static void assertRules(Group group, int limit, int capacity) {
        assertThat(group).extracting(Group::limit, Group::capacity).containsExactly(limit, capacity);
    }

    private static void assertRefused(ThrowingCallable call, String... messageParts) {
        assertThatIllegalArgumentException().isThrownBy(call).withMessageContainingAll(messageParts);
    }

    private static void assertNullRefused(ThrowingCallable... calls) {
        assertThat(calls).allSatisfy(call -> assertThatNullPointerException().isThrownBy(call));
    }
}
