package dev.millpond;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.assignableTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.Calendar;
import java.util.Date;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("once")
class ArchitectureTest {
    private static final String API = "dev.millpond";
    private static final String WORKER = "dev.millpond.internal.worker..";
    private static final String GROUP = "dev.millpond.internal.group..";
    private static final String LOCK = "dev.millpond.internal.lock..";
    private static final String TASK = "dev.millpond.internal.task..";
    private static final String QUEUE = "dev.millpond.internal.queue..";
    private static final String SIZING = "dev.millpond.internal.sizing..";
    private static final String TIMER = "dev.millpond.internal.timer..";

    private static final JavaClasses CORE = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages(API);

    @Test
    void dependenciesPointOneWay() {
        layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .ensureAllClassesAreContainedInArchitecture()
                .layer("api")
                .definedBy(API)
                .layer("features")
                .definedBy("dev.millpond.waits..", "dev.millpond.io..", "dev.millpond.keyed..")
                .layer("wait")
                .definedBy("dev.millpond.internal.wait..")
                .layer("check")
                .definedBy("dev.millpond.internal.check..")
                .layer("worker")
                .definedBy(WORKER)
                .layer("group")
                .definedBy(GROUP)
                .layer("lock")
                .definedBy(LOCK)
                .layer("task")
                .definedBy(TASK)
                .layer("queue")
                .definedBy(QUEUE)
                .layer("timer")
                .definedBy(TIMER)
                .layer("sizing")
                .definedBy(SIZING)
                .whereLayer("sizing")
                .mayNotAccessAnyLayer()
                .whereLayer("features")
                .mayNotBeAccessedByAnyLayer()
                .whereLayer("api")
                .mayOnlyBeAccessedByLayers("features")
                .whereLayer("wait")
                .mayOnlyBeAccessedByLayers("features")
                .whereLayer("check")
                .mayNotAccessAnyLayer()
                .whereLayer("task")
                .mayNotAccessAnyLayer()
                .whereLayer("queue")
                .mayNotAccessAnyLayer()
                .whereLayer("timer")
                .mayOnlyAccessLayers("task", "lock")
                .whereLayer("lock")
                .mayNotAccessAnyLayer()
                .whereLayer("group")
                .mayOnlyBeAccessedByLayers("api", "features")
                .check(CORE);
    }

    @Test
    void theDataStructuresAndThePolicyStartNoThreadsAndReadNoClock() {
        noClasses()
                .that()
                .resideInAnyPackage(QUEUE, TIMER, SIZING)
                .should()
                .callMethod(Thread.class, "start")
                .orShould()
                .dependOnClassesThat()
                .belongToAnyOf(ThreadFactory.class, Executor.class)
                .orShould()
                .callMethod(System.class, "nanoTime")
                .check(CORE);
    }

    @Test
    void onlyTheClockReadsTheWallClock() {
        noClasses()
                .that()
                .doNotBelongToAnyOf(dev.millpond.internal.worker.Clock.class)
                .should()
                .accessTargetWhere(target("java.lang.System.currentTimeMillis"))
                .orShould()
                .accessTargetWhere(target("java.time.*\\.now"))
                .orShould()
                .accessTargetWhere(target("java.util.concurrent.*\\.(parkUntil|awaitUntil)"))
                .orShould()
                .dependOnClassesThat()
                .belongToAnyOf(java.time.Clock.class, java.time.InstantSource.class, Date.class, Calendar.class)
                .check(CORE);
    }

    @Test
    void nothingWrapsAJdkExecutorOrBlockingQueue() {
        noClasses()
                .should()
                .dependOnClassesThat(assignableTo(BlockingQueue.class)
                        .or(assignableTo(ThreadPoolExecutor.class))
                        .or(belongToAnyOf(ForkJoinPool.class, java.util.Timer.class)))
                .orShould()
                .accessTargetWhere(target("java.util.concurrent.Executors.new.*"))
                .check(CORE);
    }

    @Test
    void nothingUsesUnsafeOrAnyOtherLibrary() {
        classes()
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage("dev.millpond..", "java..", "org.jspecify.annotations")
                .check(CORE);
    }

    private static DescribedPredicate<JavaAccess<?>> target(String regex) {
        return DescribedPredicate.describe(
                "the target matches " + regex,
                access -> (access.getTargetOwner().getName() + "." + access.getName()).matches(regex));
    }
}
