# The gateway pod runs as this service account.
apiVersion: v1
kind: ServiceAccount
metadata: {name: gateway}
---
# It may get a token...
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: kubeyarn-example-gateway}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: kubeyarn-token}
subjects: [{kind: ServiceAccount, name: gateway, namespace: default}]
---
# ...and submit to queues that run in this namespace.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: submitter}
rules: [{apiGroups: [kubeyarn.io], resources: [yarnapplications], verbs: [create]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: gateway}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: submitter}
subjects: [{kind: ServiceAccount, name: gateway, namespace: default}]
