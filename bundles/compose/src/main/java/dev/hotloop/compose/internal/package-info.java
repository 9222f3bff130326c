/**
 * The component that runs one controller for each recipe, and its settings.
 */
@NullMarked
package dev.hotloop.compose.internal;

import org.jspecify.annotations.NullMarked;
