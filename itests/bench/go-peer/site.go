package main

import (
	"context"
	"slices"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/cluster"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	mcbuilder "sigs.k8s.io/multicluster-runtime/pkg/builder"
	mchandler "sigs.k8s.io/multicluster-runtime/pkg/handler"
	"sigs.k8s.io/multicluster-runtime/pkg/multicluster"
)

const (
	finalizer = "bench.hotloop.dev/site"
	bySecret  = "spec.secret"
)

// sites is the realistic controller: a finalizer, two children, a watched Secret and conditions.
type sites struct{ tag string }

func (sites) index(ctx context.Context, indexer client.FieldIndexer) error {
	return indexer.IndexField(ctx, &Site{}, bySecret, func(site client.Object) []string {
		return []string{site.(*Site).Spec.Secret}
	})
}

func (sites) watch(builder *mcbuilder.Builder) *mcbuilder.Builder {
	return builder.
		For(&Site{}, mcbuilder.WithPredicates(predicate.GenerationChangedPredicate{})).
		Owns(&corev1.ConfigMap{}).
		Watches(&corev1.Secret{}, sitesOfSecret)
}

func sitesOfSecret(name multicluster.ClusterName, workspace cluster.Cluster) mchandler.EventHandler {
	return mchandler.EnqueueRequestsFromMapFunc(func(ctx context.Context, secret client.Object) (requests []ctrl.Request) {
		var users SiteList
		err := workspace.GetClient().List(ctx, &users, client.InNamespace(secret.GetNamespace()), client.MatchingFields{bySecret: secret.GetName()})
		if err != nil {
			ctrl.Log.Error(err, "cannot list the sites of a Secret")
		}
		for i := range users.Items {
			requests = append(requests, ctrl.Request{NamespacedName: client.ObjectKeyFromObject(&users.Items[i])})
		}
		return requests
	})(name, workspace)
}

func (s sites) reconcile(ctx context.Context, workspace client.Client, key client.ObjectKey) (ctrl.Result, error) {
	var site Site
	if err := workspace.Get(ctx, key, &site); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	err := s.converge(ctx, workspace, &site)
	if apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) {
		// The cache lags behind our own writes. That is not worth a log entry, or a retry before it has caught up.
		return ctrl.Result{RequeueAfter: 100 * time.Millisecond}, nil
	}
	return ctrl.Result{}, err
}

func (s sites) converge(ctx context.Context, workspace client.Client, site *Site) error {
	if !site.DeletionTimestamp.IsZero() {
		if controllerutil.RemoveFinalizer(site, finalizer) {
			return workspace.Update(ctx, site)
		}
		return nil
	}
	if controllerutil.AddFinalizer(site, finalizer) {
		if err := workspace.Update(ctx, site); err != nil {
			return err
		}
	}
	var secret corev1.Secret
	if err := workspace.Get(ctx, client.ObjectKey{Namespace: site.Namespace, Name: site.Spec.Secret}, &secret); err != nil {
		return err
	}
	revision := string(secret.Data["revision"])
	config := map[string]string{"value": strconv.FormatInt(site.Spec.Value, 10), "note": site.Spec.Note}
	if err := keepChild(ctx, workspace, site, "-config", config); err != nil {
		return err
	}
	if err := keepChild(ctx, workspace, site, "-access", map[string]string{"revision": revision}); err != nil {
		return err
	}
	status := &site.Status
	changed := status.Seen != site.Spec.Value || status.Revision != revision || status.By != s.tag
	status.Seen, status.Revision, status.By = site.Spec.Value, revision, s.tag
	for _, kind := range []string{"SecretFound", "Ready"} {
		changed = meta.SetStatusCondition(&status.Conditions, metav1.Condition{
			Type: kind, Status: metav1.ConditionTrue, Reason: "Done", Message: s.tag, ObservedGeneration: site.Generation,
		}) || changed
	}
	if !changed {
		return nil
	}
	return workspace.Status().Update(ctx, site)
}

func keepChild(ctx context.Context, workspace client.Client, site *Site, suffix string, data map[string]string) error {
	child := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: site.Namespace, Name: site.Name + suffix}}
	_, err := controllerutil.CreateOrUpdate(ctx, workspace, child, func() error {
		metav1.SetMetaDataLabel(&child.ObjectMeta, "kind", "child")
		child.Data = data
		return ctrl.SetControllerReference(site, child, workspace.Scheme())
	})
	return err
}

type Site struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`
	Spec              SiteSpec   `json:"spec"`
	Status            SiteStatus `json:"status,omitzero"`
}

type SiteSpec struct {
	Value  int64  `json:"value"`
	Note   string `json:"note"`
	Secret string `json:"secret"`
}

type SiteStatus struct {
	Seen       int64              `json:"seen"`
	Revision   string             `json:"revision"`
	By         string             `json:"by"`
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

type SiteList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []Site `json:"items"`
}

func (s *Site) copyTo(target *Site) {
	*target = *s
	s.ObjectMeta.DeepCopyInto(&target.ObjectMeta)
	target.Status.Conditions = slices.Clone(s.Status.Conditions)
}

func (s *Site) DeepCopyObject() runtime.Object {
	twin := new(Site)
	s.copyTo(twin)
	return twin
}

func (l *SiteList) DeepCopyObject() runtime.Object {
	twin := &SiteList{TypeMeta: l.TypeMeta, ListMeta: *l.ListMeta.DeepCopy(), Items: make([]Site, len(l.Items))}
	for i := range l.Items {
		l.Items[i].copyTo(&twin.Items[i])
	}
	return twin
}
