/**
 * The recipes that come with compose.
 */
@NullMarked
package dev.hotloop.compose.internal.recipes;

import org.jspecify.annotations.NullMarked;
