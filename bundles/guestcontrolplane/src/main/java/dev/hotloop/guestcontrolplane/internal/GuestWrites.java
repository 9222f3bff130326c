package dev.hotloop.guestcontrolplane.internal;

import dev.hotloop.contracts.guest.Guests;
import dev.hotloop.contracts.guest.VmId;
import dev.hotloop.contracts.kinds.ComputeVM;
import dev.hotloop.runtime.Client;
import dev.hotloop.runtime.Meta;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Edits the latest stored report under a version check, so that reports made from a stale feed do not undo each other. */
record GuestWrites(Client client) implements Guests {
    @Override
    public void recordGuest(VmId vm, ComputeVM.Guest report) {
        editGuest(vm, stored -> merged(stored, report));
    }

    @Override
    public void editGuest(VmId vm, UnaryOperator<ComputeVM.Guest> change) {
        client.editStatus(new ComputeVM(Meta.named(vm.name()).withUid(vm.uid()), null, null), latest -> {
            ComputeVM.Status status = latest.statusOrEmpty();
            ComputeVM.Market market = Objects.requireNonNullElse(status.market(), ComputeVM.Market.EMPTY);
            ComputeVM.Guest stored = Objects.requireNonNullElse(market.guest(), ComputeVM.Guest.EMPTY);
            ComputeVM.Guest wanted = change.apply(stored);
            return wanted.equals(stored) ? latest : latest.withStatus(status.withMarket(market.withGuest(wanted)));
        });
    }

    private static ComputeVM.Guest merged(ComputeVM.Guest stored, ComputeVM.Guest report) {
        Map<String, ComputeVM.ReportedNetwork> byTag = new LinkedHashMap<>();
        stored.networks().forEach(network -> byTag.put(network.tag(), network));
        report.networks().forEach(network -> byTag.put(network.tag(), network));
        return new ComputeVM.Guest(
                givenOr(report.address(), stored.address()),
                givenOr(report.reportedAt(), stored.reportedAt()),
                report.hostKeys().isEmpty() ? stored.hostKeys() : report.hostKeys(),
                List.copyOf(byTag.values()));
    }

    private static @Nullable String givenOr(@Nullable String given, @Nullable String stored) {
        return given == null || given.isEmpty() ? stored : given;
    }
}
