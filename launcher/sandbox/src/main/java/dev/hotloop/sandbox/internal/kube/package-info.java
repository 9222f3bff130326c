/** The backend that runs etcd, kube-apiserver and kube-controller-manager behind the workspace front. */
@NullMarked
package dev.hotloop.sandbox.internal.kube;

import org.jspecify.annotations.NullMarked;
