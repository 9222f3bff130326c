package main

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// Counter is the benchmark's kind. Its spec and status hold no pointers, so a shallow copy of them is a deep one.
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
