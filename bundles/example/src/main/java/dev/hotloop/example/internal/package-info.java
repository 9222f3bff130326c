/** The controllers that docs/tutorial.md and docs/other-clusters.md build. */
@NullMarked
package dev.hotloop.example.internal;

import org.jspecify.annotations.NullMarked;
