@NullMarked
package dev.hotloop.withers.internal;

import org.jspecify.annotations.NullMarked;
