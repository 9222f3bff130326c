package main

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	mcbuilder "sigs.k8s.io/multicluster-runtime/pkg/builder"
)

// counters is the small controller. It copies the value to the status.
type counters struct{ tag string }

func (counters) index(context.Context, client.FieldIndexer) error { return nil }

func (counters) watch(builder *mcbuilder.Builder) *mcbuilder.Builder {
	return builder.For(&Counter{}).WithEventFilter(predicate.GenerationChangedPredicate{})
}

func (c counters) reconcile(ctx context.Context, workspace client.Client, key client.ObjectKey) (ctrl.Result, error) {
	var counter Counter
	if err := workspace.Get(ctx, key, &counter); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	wanted := CounterStatus{Seen: counter.Spec.Value, By: c.tag}
	if counter.Status == wanted {
		return ctrl.Result{}, nil
	}
	counter.Status = wanted
	return ctrl.Result{}, workspace.Status().Update(ctx, &counter)
}

// Counter has no pointers in its spec and status, so a shallow copy of them is a deep one.
type Counter struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`
	Spec              CounterSpec   `json:"spec"`
	Status            CounterStatus `json:"status,omitempty"`
}

type CounterSpec struct {
	Value int64  `json:"value"`
	Note  string `json:"note"`
}

type CounterStatus struct {
	Seen int64  `json:"seen"`
	By   string `json:"by"`
}

type CounterList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []Counter `json:"items"`
}

func (c *Counter) copyTo(target *Counter) {
	*target = *c
	c.ObjectMeta.DeepCopyInto(&target.ObjectMeta)
}

func (c *Counter) DeepCopyObject() runtime.Object {
	twin := new(Counter)
	c.copyTo(twin)
	return twin
}

func (l *CounterList) DeepCopyObject() runtime.Object {
	twin := &CounterList{TypeMeta: l.TypeMeta, ListMeta: *l.ListMeta.DeepCopy(), Items: make([]Counter, len(l.Items))}
	for i := range l.Items {
		l.Items[i].copyTo(&twin.Items[i])
	}
	return twin
}
