package dev.hotloop.bench.josdk;

import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;

@Group("bench.hotloop.dev")
@Version("v1alpha1")
public class Counter extends CustomResource<Counter.Spec, Counter.Status> {
    public record Spec(long value, String note) {}

    public record Status(long seen, String by) {}
}
