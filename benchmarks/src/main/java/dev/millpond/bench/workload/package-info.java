/** What is measured. Each workload has a JVM to itself and ends with it, so nothing here shuts an executor down. */
@NullMarked
package dev.millpond.bench.workload;

import org.jspecify.annotations.NullMarked;
