package dev.hotloop.simulator.internal.plane;

import dev.hotloop.contracts.guest.EventStream;
import dev.hotloop.contracts.guest.GuestEvent;
import dev.hotloop.contracts.guest.Hub;
import dev.hotloop.contracts.guest.HubException;
import dev.hotloop.contracts.guest.QueuedEvent;
import dev.hotloop.contracts.guest.VmId;
import dev.hotloop.runtime.Json;
import java.util.concurrent.Callable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A guest that subscribes once, then answers and acknowledges each event of its requester. */
final class SimulatedGuest {
    private static final Logger LOG = LoggerFactory.getLogger(SimulatedGuest.class);
    private static final String ANSWERS = "computer.socialweb.simulator.received";
    private static final long RETRY_MILLIS = 500;

    private final Hub hub;
    private final VmId vm;
    private final Thread thread;
    private volatile boolean stopped;

    private SimulatedGuest(Hub hub, VmId vm) {
        this.hub = hub;
        this.vm = vm;
        thread = new Thread(this::run, "hotloop-simulator-guest-" + vm.name());
        thread.setDaemon(true);
    }

    static SimulatedGuest start(Hub hub, VmId vm) {
        SimulatedGuest guest = new SimulatedGuest(hub, vm);
        guest.thread.start();
        return guest;
    }

    void stop() {
        stopped = true;
        thread.interrupt();
    }

    private void run() {
        try (EventStream stream = retry(() -> hub.subscribe(vm))) {
            while (true) {
                QueuedEvent event = retry(stream::next);
                retry(() -> answer(event));
            }
        } catch (InterruptedException | HubException.Gone end) {
            LOG.debug("The simulated guest of {} ends: {}", vm.name(), end.toString());
        }
    }

    private QueuedEvent answer(QueuedEvent queued) {
        String record = Json.object()
                .put("seq", queued.seq())
                .put("uri", queued.event().uri())
                .put("cid", queued.event().cid())
                .toString();
        hub.publish(new GuestEvent(vm, ANSWERS, "", "", record));
        hub.acknowledge(vm, queued.seq());
        return queued;
    }

    /** Repeats a call while it fails, as it does while a controller that it needs is switched off. */
    private <T> T retry(Callable<T> call) throws InterruptedException {
        while (!stopped) {
            try {
                return call.call();
            } catch (InterruptedException | HubException.Gone end) {
                throw end;
            } catch (Exception e) {
                LOG.debug("The simulated guest of {} will try again: {}", vm.name(), e.toString());
                Thread.sleep(RETRY_MILLIS);
            }
        }
        throw new InterruptedException();
    }
}
