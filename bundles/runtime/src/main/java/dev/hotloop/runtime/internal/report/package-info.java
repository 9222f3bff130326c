/** The operator's views. They only read, and never wait for a hand-over. */
@NullMarked
package dev.hotloop.runtime.internal.report;

import org.jspecify.annotations.NullMarked;
