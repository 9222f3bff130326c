/** The controller that docs/tutorial.md builds. */
@NullMarked
package dev.hotloop.example.internal;

import org.jspecify.annotations.NullMarked;
