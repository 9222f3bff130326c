/** The benchmark's controller on the Java Operator SDK. */
@NullMarked
package dev.hotloop.bench.josdk;

import org.jspecify.annotations.NullMarked;
