/** Thousands of tenants on one pool, each with its own rules and lifetime. Start at {@link TenantsExample}. */
@NullMarked
package dev.millpond.examples.tenants;

import org.jspecify.annotations.NullMarked;
