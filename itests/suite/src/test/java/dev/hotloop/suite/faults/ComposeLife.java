package dev.hotloop.suite.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.contracts.kinds.Bidder;
import dev.hotloop.contracts.kinds.Exposure;
import dev.hotloop.contracts.kinds.GuestControlPlane;
import dev.hotloop.contracts.kinds.MarketBidder;
import dev.hotloop.contracts.kinds.MarketIdentity;
import dev.hotloop.contracts.kinds.Pds;
import dev.hotloop.contracts.kinds.PolicyEngine;
import dev.hotloop.contracts.kinds.Service;
import dev.hotloop.contracts.kinds.Vault;
import dev.hotloop.runtime.Kind;
import dev.hotloop.testkit.Hotloop;
import dev.hotloop.testkit.Workspace;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** A MarketBidder is made, loses its Pds to a change of mode, and is deleted. */
final class ComposeLife implements LifeCycle {
    static final List<String> EXPORTS =
            List.of("applications", "policy", "exposures", "marketidentities", "hostprocesses", "computevms");

    private final Workspace shop;

    ComposeLife(Hotloop hotloop, Function<String, Workspace> create) {
        shop = create.apply("root:" + hotloop.unique("shop"));
    }

    @Override
    public List<Workspace> workspaces() {
        return List.of(shop);
    }

    @Override
    public List<Kind<?>> kinds() {
        return Stream.of(
                        MarketBidder.class,
                        Vault.class,
                        MarketIdentity.class,
                        PolicyEngine.class,
                        GuestControlPlane.class,
                        Bidder.class,
                        Pds.class,
                        Service.class,
                        Exposure.class)
                .<Kind<?>>map(Kind::of)
                .toList();
    }

    @Override
    public List<Runnable> steps() {
        return List.of(this::open, this::dropThePds, this::close);
    }

    private void open() {
        try {
            shop.applyYaml(Files.readString(Path.of("../../features/samples/shop.yaml")));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        awaitReady();
    }

    private void dropThePds() {
        shop.patch(
                root(), "{\"spec\": {\"identity\": {\"mode\": \"pdsAccount\", \"pdsUrl\": \"https://pds.example\"}}}");
        shop.awaitGone(Pds.class, "pds");
        awaitReady();
    }

    private void close() {
        MarketBidder root = root();
        shop.delete(root);
        shop.awaitGone(root);
    }

    private MarketBidder root() {
        return shop.await(MarketBidder.class, "corner-shop");
    }

    private void awaitReady() {
        shop.await(root(), root -> {
            assertThat(root.status().phase()).isEqualTo("Ready");
            assertThat(root.status().observedGeneration())
                    .isEqualTo(root.metadata().generation());
        });
    }
}
