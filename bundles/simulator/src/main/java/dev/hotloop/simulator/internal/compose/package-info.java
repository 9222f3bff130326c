/** Stands in for the controllers that run what compose makes: components, Services, Exposures, identities and vaults. */
@NullMarked
package dev.hotloop.simulator.internal.compose;

import org.jspecify.annotations.NullMarked;
