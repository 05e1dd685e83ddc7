package dev.millpond;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.millpond.internal.worker.Spinner;
import dev.millpond.support.VirtualThreads;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;

/** What would make a million virtual callers costly, and is too slight to see from outside with one. */
@Tag("once")
class VirtualCallerCostTest {

    @Test
    @EnabledForJreRange(min = JRE.JAVA_21)
    void aVirtualThreadDoesNotSpinWhereAPlatformThreadWould() throws Exception {
        var spun = new CompletableFuture<Boolean>();
        VirtualThreads.start(() -> spun.complete(spins()));
        assertThat(spun.get()).isFalse();
        assertThat(spins()).isTrue();
    }

    @Test
    void theLibraryKeepsNothingInAThreadLocal() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .areAssignableTo(ThreadLocal.class)
                .check(new ClassFileImporter()
                        .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
                        .importPackagesOf(Pool.class));
    }

    private static boolean spins() {
        return new Spinner(2, 0).spinUntil("subject", subject -> true, 0, Long.MAX_VALUE);
    }
}
