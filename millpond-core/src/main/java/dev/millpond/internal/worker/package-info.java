/** The threads of a pool: how they find work, sleep, keep time, start and end. {@link Engine} joins the parts. */
@NullMarked
package dev.millpond.internal.worker;

import org.jspecify.annotations.NullMarked;
