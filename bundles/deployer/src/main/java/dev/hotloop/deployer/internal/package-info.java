/**
 * The deployer. Every change runs on one thread, which {@link dev.hotloop.deployer.internal.DeployerComponent} owns, so
 * the classes here take no locks; those that are also read from other threads say so.
 */
@NullMarked
package dev.hotloop.deployer.internal;

import org.jspecify.annotations.NullMarked;
