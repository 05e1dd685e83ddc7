/** Millpond and its peers, each set up for speed, behind two small interfaces. */
@NullMarked
package dev.millpond.bench.contender;

import org.jspecify.annotations.NullMarked;
