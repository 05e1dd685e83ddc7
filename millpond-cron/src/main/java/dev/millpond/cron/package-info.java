/** Schedules from cron expressions. */
@NullMarked
package dev.millpond.cron;

import org.jspecify.annotations.NullMarked;
