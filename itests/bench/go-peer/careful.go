package main

import (
	"context"
	"log"

	"github.com/kcp-dev/logicalcluster/v3"
	kcpcache "github.com/kcp-dev/multicluster-provider/pkg/cache"
	"github.com/kcp-dev/multicluster-provider/pkg/events/recorder"
	"github.com/kcp-dev/multicluster-provider/pkg/provider"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/manager"
)

// warmManager runs the provider and the controller on a standby too, which fills its cache and queue. The reconciler must
// then wait for the election itself. The option EnableWarmup has no effect under multicluster-runtime 0.24.1: its controller
// hides the method Warmup from the manager, and it starts the provider only on the leader.
type warmManager struct{ manager.Manager }

func (m warmManager) Add(runnable manager.Runnable) error {
	return m.Manager.Add(onEveryReplica{runnable})
}

type onEveryReplica struct{ manager.Runnable }

func (onEveryReplica) NeedLeaderElection() bool { return false }

// strippingProvider is the apiexport provider with a cache that drops managedFields. The provider takes no options for its
// own cache, so that one holds only the bindings, and each workspace is given this one. The benchmark has one endpoint.
func strippingProvider(ctx context.Context, server *rest.Config, export string, kinds *runtime.Scheme, work workload) (*provider.Provider, error) {
	var stripped kcpcache.WildcardCache
	return provider.NewProvider(server, export, provider.Options{
		Scheme:       kinds,
		AddFilter:    provider.ConditionReadyFunc("Ready"),
		UpdateFilter: provider.ConditionReadyFunc("Ready"),
		NewCluster: func(endpoint *rest.Config, name logicalcluster.Name, _ kcpcache.WildcardCache, _ *runtime.Scheme, events recorder.EventRecorderGetter) (*kcpcache.ScopedCluster, error) {
			if stripped == nil {
				stripped = startCache(ctx, endpoint, kinds, work)
			}
			return kcpcache.NewScopedCluster(endpoint, name, stripped, kinds, events)
		},
	})
}

func startCache(ctx context.Context, endpoint *rest.Config, kinds *runtime.Scheme, work workload) kcpcache.WildcardCache {
	objects, err := kcpcache.NewWildcardCache(endpoint, cache.Options{Scheme: kinds, DefaultTransform: cache.TransformStripManagedFields()})
	if err == nil {
		err = work.index(ctx, objects)
	}
	if err != nil {
		log.Fatal(err)
	}
	go func() {
		if err := objects.Start(ctx); err != nil {
			log.Fatal(err)
		}
	}()
	return objects
}
