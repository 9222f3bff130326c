// The benchmark's controller on kcp's multicluster-provider and controller-runtime, with their default settings.
package main

import (
	"context"
	"errors"
	"log"
	"os"
	"strconv"

	"github.com/kcp-dev/multicluster-provider/apiexport"
	kcpapis "github.com/kcp-dev/sdk/apis/apis/v1alpha1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	mcbuilder "sigs.k8s.io/multicluster-runtime/pkg/builder"
	mccontroller "sigs.k8s.io/multicluster-runtime/pkg/controller"
	mcmanager "sigs.k8s.io/multicluster-runtime/pkg/manager"
	mcreconcile "sigs.k8s.io/multicluster-runtime/pkg/reconcile"
)

type copier struct {
	clusters mcmanager.Manager
	tag      string
}

func (c copier) Reconcile(ctx context.Context, request mcreconcile.Request) (ctrl.Result, error) {
	workspace, err := c.clusters.GetCluster(ctx, request.ClusterName)
	if err != nil {
		return ctrl.Result{}, err
	}
	var counter Counter
	if err := workspace.GetClient().Get(ctx, request.NamespacedName, &counter); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	wanted := CounterStatus{Seen: counter.Spec.Value, By: c.tag}
	if counter.Status == wanted {
		return ctrl.Result{}, nil
	}
	counter.Status = wanted
	return ctrl.Result{}, workspace.GetClient().Status().Update(ctx, &counter)
}

func run() error {
	kinds := runtime.NewScheme()
	group := schema.GroupVersion{Group: "bench.hotloop.dev", Version: "v1alpha1"}
	kinds.AddKnownTypes(group, &Counter{}, &CounterList{})
	metav1.AddToGroupVersion(kinds, group)
	workers, err := strconv.Atoi(os.Getenv("BENCH_WORKERS"))
	if err := errors.Join(err, kcpapis.AddToScheme(kinds)); err != nil {
		return err
	}
	server := ctrl.GetConfigOrDie()
	workspaces, err := apiexport.New(server, "counters", apiexport.Options{Scheme: kinds})
	if err != nil {
		return err
	}
	clusters, err := mcmanager.New(server, workspaces, ctrl.Options{
		Scheme:           kinds,
		Metrics:          metrics.Options{BindAddress: os.Getenv("BENCH_METRICS")},
		PprofBindAddress: os.Getenv("BENCH_PPROF"),
	})
	if err != nil {
		return err
	}
	err = mcbuilder.ControllerManagedBy(clusters).
		For(&Counter{}).
		WithEventFilter(predicate.GenerationChangedPredicate{}).
		WithOptions(mccontroller.Options{MaxConcurrentReconciles: workers}).
		Complete(copier{clusters, os.Getenv("BENCH_TAG")})
	if err != nil {
		return err
	}
	return clusters.Start(ctrl.SetupSignalHandler())
}

func main() {
	ctrl.SetLogger(zap.New())
	if err := run(); err != nil {
		log.Fatal(err)
	}
}
