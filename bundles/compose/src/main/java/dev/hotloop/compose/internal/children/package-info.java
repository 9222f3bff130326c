/**
 * The Composer: what is done to children, and whose children they are.
 */
@NullMarked
package dev.hotloop.compose.internal.children;

import org.jspecify.annotations.NullMarked;
