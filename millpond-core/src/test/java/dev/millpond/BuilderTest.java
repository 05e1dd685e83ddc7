package dev.millpond;

import static dev.millpond.support.Tasks.NOTHING;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;

import dev.millpond.support.Fixture;
import dev.millpond.support.Threads;
import java.time.Duration;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class BuilderTest extends Fixture {

    @Test
    void aNewPoolTakesWorkAtOnce() throws Exception {
        assertThat(own(Pool.create()).submit(() -> "plain").get()).isEqualTo("plain");
        assertThat(own(Pool.create()).schedule(() -> "delayed", 1, MILLISECONDS).get())
                .isEqualTo("delayed");
    }

    @Test
    void aDefaultPoolStartsNoThreadBeforeItHasWork() {
        assertThat(Threads.of(own(Pool.create()).name())).isEmpty();
    }

    @Test
    void unnamedPoolsGetDifferentNames() {
        PoolBuilder builder = Pool.builder();
        assertThat(List.of(
                        build(builder).name(),
                        build(builder).name(),
                        own(Pool.create()).name()))
                .doesNotHaveDuplicates()
                .allMatch(name -> name.matches("millpond-\\d+"));
    }

    @Test
    void aNullSettingIsRefused() {
        PoolBuilder builder = Pool.builder();
        assertThatNullPointerException().isThrownBy(() -> builder.name(null));
        assertThatNullPointerException().isThrownBy(() -> builder.keepAlive(null));
        assertThatNullPointerException().isThrownBy(() -> builder.threadFactory(null));
        assertThatNullPointerException().isThrownBy(() -> builder.errorHandler(null));
    }

    @Test
    void aSenselessSettingIsNamedWithItsValueAndChangesNothing() throws Exception {
        PoolBuilder builder = Pool.builder().threads(2, 2).stackSize(1 << 20).threadPriority(3);
        assertRefused(() -> builder.threads(-3, 4), "min", "-3");
        assertRefused(() -> builder.threads(0, 0), "max", "0");
        assertRefused(() -> builder.threads(7, 5), "min", "max", "7", "5");
        assertRefused(() -> builder.keepAlive(Duration.ZERO), "keepAlive", "PT0S");
        assertRefused(() -> builder.keepAlive(Duration.ofSeconds(-4)), "keepAlive", "-4");
        assertRefused(() -> builder.threadPriority(0), "threadPriority", "0");
        assertRefused(() -> builder.threadPriority(11), "threadPriority", "11");
        assertRefused(() -> builder.stackSize(-5), "stackSize", "-5");

        Pool pool = build(builder);
        assertThat(pool.snapshot().workers()).isEqualTo(2);
        assertThat(pool.stackSize()).isEqualTo(1 << 20);
        assertThat(pool.submit(() -> Thread.currentThread().getPriority()).get())
                .isEqualTo(3);
    }

    @Test
    void aSenselessPeriodIsNamedWithItsValueAndChangesNothing() {
        Pool pool = own(Pool.create());
        assertRefused(() -> pool.scheduleAtFixedRate(NOTHING, 1, -7, SECONDS), "period", "-7");
        assertRefused(() -> pool.scheduleWithFixedDelay(NOTHING, 1, -8, SECONDS), "delay", "-8");
        assertThat(pool.snapshot().accepted()).isZero();
    }

    @Test
    void extremeButSensibleSettingsWork() throws Exception {
        Pool pool = build(Pool.builder().threads(0, Integer.MAX_VALUE).keepAlive(Duration.ofSeconds(Long.MAX_VALUE)));
        assertThat(pool.schedule(() -> "result", 1, MILLISECONDS).get()).isEqualTo("result");
    }

    @Test
    void aThreadFactoryExcludesTheSettingsThatItWouldOverride() {
        for (PoolBuilder builder : List.of(
                Pool.builder().daemon(false),
                Pool.builder().threadPriority(5),
                Pool.builder().stackSize(1 << 20))) {
            assertThatIllegalStateException()
                    .isThrownBy(() -> build(builder.threadFactory(Thread::new)))
                    .withMessageContaining("threadFactory");
        }
    }

    private static void assertRefused(ThrowingCallable call, String... messageParts) {
        assertThatIllegalArgumentException().isThrownBy(call).withMessageContainingAll(messageParts);
    }
}
