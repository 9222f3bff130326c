/**
 * The loop that all root kinds share. Its decisions are plain functions; only {@code RootPass} and
 * {@code Teardown} act.
 */
@NullMarked
package dev.hotloop.compose.internal.roots;

import org.jspecify.annotations.NullMarked;
