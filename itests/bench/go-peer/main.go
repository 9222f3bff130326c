// The benchmark's controllers on kcp's multicluster-provider and controller-runtime, as a careful team runs them: with
// leader election that is released on exit, a warm standby, and no managedFields in the cache.
package main

import (
	"context"
	"errors"
	"log"
	"os"
	"strconv"

	kcpapis "github.com/kcp-dev/sdk/apis/apis/v1alpha1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	mcbuilder "sigs.k8s.io/multicluster-runtime/pkg/builder"
	mccontroller "sigs.k8s.io/multicluster-runtime/pkg/controller"
	mcmanager "sigs.k8s.io/multicluster-runtime/pkg/manager"
	mcreconcile "sigs.k8s.io/multicluster-runtime/pkg/reconcile"
)

// A workload is one of the two controllers.
type workload interface {
	index(ctx context.Context, indexer client.FieldIndexer) error
	watch(builder *mcbuilder.Builder) *mcbuilder.Builder
	reconcile(ctx context.Context, workspace client.Client, key client.ObjectKey) (ctrl.Result, error)
}

func run(ctx context.Context) error {
	name, tag := os.Getenv("BENCH_WORKLOAD"), os.Getenv("BENCH_TAG")
	work := map[string]workload{"counter": counters{tag}, "site": sites{tag}}[name]
	kinds := runtime.NewScheme()
	group := schema.GroupVersion{Group: "bench.hotloop.dev", Version: "v1alpha1"}
	kinds.AddKnownTypes(group, &Counter{}, &CounterList{}, &Site{}, &SiteList{})
	metav1.AddToGroupVersion(kinds, group)
	workers, err := strconv.Atoi(os.Getenv("BENCH_WORKERS"))
	if err := errors.Join(err, kcpapis.AddToScheme(kinds), corev1.AddToScheme(kinds)); err != nil {
		return err
	}
	server := ctrl.GetConfigOrDie()
	workspaces, err := strippingProvider(ctx, server, name+"s", kinds, work)
	if err != nil {
		return err
	}
	local, err := ctrl.NewManager(server, ctrl.Options{
		Scheme:                        kinds,
		Metrics:                       metrics.Options{BindAddress: os.Getenv("BENCH_METRICS")},
		PprofBindAddress:              os.Getenv("BENCH_PPROF"),
		LeaderElection:                os.Getenv("BENCH_ELECTS") == "true",
		LeaderElectionID:              "go-peer",
		LeaderElectionNamespace:       "default",
		LeaderElectionReleaseOnCancel: true,
	})
	if err != nil {
		return err
	}
	clusters, err := mcmanager.WithMultiCluster(warmManager{local}, workspaces)
	if err != nil {
		return err
	}
	err = work.watch(mcbuilder.ControllerManagedBy(clusters)).
		WithOptions(mccontroller.Options{MaxConcurrentReconciles: workers}).
		Complete(mcreconcile.Func(func(ctx context.Context, request mcreconcile.Request) (ctrl.Result, error) {
			select {
			case <-local.Elected():
			case <-ctx.Done():
				return ctrl.Result{}, nil
			}
			workspace, err := clusters.GetCluster(ctx, request.ClusterName)
			if err != nil {
				return ctrl.Result{}, err
			}
			// All contenders write under one name, so that none pays for taking fields over from another.
			owner := client.WithFieldOwner(workspace.GetClient(), group.Group+"/"+name)
			return work.reconcile(ctx, owner, request.NamespacedName)
		}))
	if err != nil {
		return err
	}
	return clusters.Start(ctx)
}

func main() {
	ctrl.SetLogger(zap.New())
	if err := run(ctrl.SetupSignalHandler()); err != nil {
		log.Fatal(err)
	}
}
