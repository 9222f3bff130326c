/** What {@code hotloop new} and {@code hotloop dev} do. */
@NullMarked
package dev.hotloop.authoring;

import org.jspecify.annotations.NullMarked;
