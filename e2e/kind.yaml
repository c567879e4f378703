kind: Cluster
apiVersion: kind.x-k8s.io/v1alpha4
# Tests change pods with these policies, as OpenShift and service meshes do with their own admission.
featureGates: {MutatingAdmissionPolicy: true}
runtimeConfig: {admissionregistration.k8s.io/v1beta1: "true"}
nodes:
  - role: control-plane
  - {role: worker, extraMounts: [{hostPath: "@SHARED@", containerPath: /shared}]}
  - {role: worker, extraMounts: [{hostPath: "@SHARED@", containerPath: /shared}]}
kubeadmConfigPatches:
  - |
    kind: ClusterConfiguration
    # The benchmarks must not measure these clients' own rate limits.
    scheduler: {extraArgs: {kube-api-qps: "5000", kube-api-burst: "5000"}}
    controllerManager: {extraArgs: {kube-api-qps: "5000", kube-api-burst: "5000"}}
