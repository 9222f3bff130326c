/** Children on service clusters: their changes wake their owners, and they are deleted after them. */
@NullMarked
package dev.hotloop.runtime.internal.children;

import org.jspecify.annotations.NullMarked;
