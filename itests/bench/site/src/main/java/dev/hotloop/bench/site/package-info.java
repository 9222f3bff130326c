/** The benchmark's realistic controller. */
@NullMarked
package dev.hotloop.bench.site;

import org.jspecify.annotations.NullMarked;
