/**
 * The loop that all root kinds share. Its decisions are plain functions; only {@code Pass} and
 * {@code Teardown} act.
 */
@NullMarked
package dev.hotloop.compose.internal.roots;

import org.jspecify.annotations.NullMarked;
