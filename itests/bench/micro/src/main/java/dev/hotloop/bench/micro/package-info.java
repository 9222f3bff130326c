/** JMH benchmarks. */
@NullMarked
package dev.hotloop.bench.micro;

import org.jspecify.annotations.NullMarked;
