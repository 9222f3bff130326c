package dev.hotloop.deployer.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hotloop.runtime.admin.Admin;
import dev.hotloop.runtime.admin.WatchInfo;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class HostServicesTest {
    @Test
    void onlyAFirstListCountsAsProgress() {
        List<WatchInfo> watches = List.of(
                watch("listing", 1, 0),
                watch("retrying", 10, 0),
                watch("listing", 100, 1),
                watch("retrying", 1000, 7),
                watch("watching", 10_000, 1));
        Admin admin = (Admin) Proxy.newProxyInstance(
                Admin.class.getClassLoader(), new Class<?>[] {Admin.class}, (proxy, method, arguments) -> watches);

        assertThat(new HostServices(null, null, () -> Optional.of(admin), null, null, null).objectsListed())
                .isEqualTo(11);
    }

    private static WatchInfo watch(String state, int objects, long lists) {
        return new WatchInfo("shop", "Widget", "https://one", state, objects, lists, "");
    }
}
