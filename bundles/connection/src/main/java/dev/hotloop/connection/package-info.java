/**
 * From a kubeconfig to HTTP requests, for the host and the installer alike, so that they accept the same files. Not an
 * API for controllers.
 */
@NullMarked
package dev.hotloop.connection;

import org.jspecify.annotations.NullMarked;
