# Written by `make generate`; change the models instead.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: yarnqueues.kubeyarn.io
spec:
  group: kubeyarn.io
  scope: Cluster
  names:
    kind: YarnQueue
    plural: yarnqueues
    singular: yarnqueue
    shortNames:
    - yq
    categories:
    - yarn
  versions:
  - name: v1alpha1
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - name: Path
      type: string
      jsonPath: .status.path
    - name: Ready
      type: string
      jsonPath: .status.conditions[?(@.type=="Ready")].status
    - name: Used-Memory
      type: string
      jsonPath: .status.used.memory
    - name: Guaranteed
      type: string
      jsonPath: .status.guarantee.memory
    - name: Max-Memory
      type: string
      jsonPath: .status.maximum.memory
    - name: Used-Vcores
      type: integer
      jsonPath: .status.used.vcores
    - name: Max-Vcores
      type: integer
      jsonPath: .status.maximum.vcores
    - name: Pending
      type: integer
      jsonPath: .status.pendingContainers
    - name: Waiting-For
      type: string
      jsonPath: .status.waiting[0].reason
      priority: 1
    - name: Fault
      type: string
      jsonPath: .status.conditions[?(@.type=="Ready")].message
      priority: 1
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
    schema:
      openAPIV3Schema:
        type: object
        description: A share of the cluster that applications run in.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: A queue's terms. Every field may change. One marked as inherited is the parent's where it is unset.
            type: object
            properties:
              parent:
                maxLength: 253
                type: string
                x-kubernetes-validations:
                - message: 'must be the name of a Kubernetes object: lower-case letters, digits, ''-'' and ''.'''
                  rule: self.matches('^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$')
                description: The YarnQueue above it. Unset, it is `root`, which need not exist.
              yarnName:
                maxLength: 253
                type: string
                x-kubernetes-validations:
                - message: 'is one part of a path: not root, with no ''.'', and with no space at either end'
                  rule: self.matches('^[^.[:cntrl:]]+$') && self == self.trim() && self != 'root'
                description: Its part of the path by which Hadoop's clients know it. Unset, the resource's name.
              state:
                enum:
                - RUNNING
                - STOPPED
                type: string
                description: A STOPPED queue and those below it take no new applications. Those that they have carry on.
              guarantee:
                type: object
                x-kubernetes-validations:
                - message: 'needs either percent or resources, such as {percent: 50} or {memory: 64Gi, vcores: 32}'
                  rule: has(self.percent) != (has(self.memory) || has(self.vcores) || has(self.extended))
                description: What it gets when it asks, by preemption if need be. Unset, nothing.
                properties:
                  memory:
                    maxLength: 32
                    x-kubernetes-int-or-string: true
                    x-kubernetes-validations:
                    - message: must be at least 1Mi and have a unit, such as 512Mi or 2Gi (to Kubernetes, 512m is half a byte)
                      rule: type(self) == string && self.matches('^[0-9]{1,7}([.][0-9]{1,6})?(Ki|Mi|Gi|Ti|k|M|G|T)$') && quantity(self).compareTo(quantity('1Mi'))
                        >= 0
                    description: Memory, such as 64Gi. Unset, it is not bounded here.
                  vcores:
                    type: integer
                    x-kubernetes-validations:
                    - message: must be a whole number from 1 to 1000000
                      rule: self >= 1 && self <= 1000000
                    description: Virtual cores. Unset, they are not bounded here.
                  extended:
                    additionalProperties:
                      type: integer
                      x-kubernetes-validations:
                      - message: must be a whole number from 1 to 1000000
                        rule: self >= 1 && self <= 1000000
                    maxProperties: 16
                    type: object
                    x-kubernetes-validations:
                    - message: names need a domain, as nvidia.com/gpu has
                      rule: self.all(name, name.contains('/'))
                    description: Extended resources by name, such as nvidia.com/gpu.
                  percent:
                    type: number
                    x-kubernetes-validations:
                    - message: must be from 0 to 100
                      rule: self >= 0.0 && self <= 100.0
                    description: A share of the parent's guarantee, or at the top of the cluster. Siblings' may add up to
                      at most 100.
              maximum:
                type: object
                x-kubernetes-validations:
                - message: 'needs either percent or resources, such as {percent: 50} or {memory: 64Gi, vcores: 32}'
                  rule: has(self.percent) != (has(self.memory) || has(self.vcores) || has(self.extended))
                description: The most that its containers may hold together. Unset, its parent's.
                properties:
                  memory:
                    maxLength: 32
                    x-kubernetes-int-or-string: true
                    x-kubernetes-validations:
                    - message: must be at least 1Mi and have a unit, such as 512Mi or 2Gi (to Kubernetes, 512m is half a byte)
                      rule: type(self) == string && self.matches('^[0-9]{1,7}([.][0-9]{1,6})?(Ki|Mi|Gi|Ti|k|M|G|T)$') && quantity(self).compareTo(quantity('1Mi'))
                        >= 0
                    description: Memory, such as 64Gi. Unset, it is not bounded here.
                  vcores:
                    type: integer
                    x-kubernetes-validations:
                    - message: must be a whole number from 1 to 1000000
                      rule: self >= 1 && self <= 1000000
                    description: Virtual cores. Unset, they are not bounded here.
                  extended:
                    additionalProperties:
                      type: integer
                      x-kubernetes-validations:
                      - message: must be a whole number from 1 to 1000000
                        rule: self >= 1 && self <= 1000000
                    maxProperties: 16
                    type: object
                    x-kubernetes-validations:
                    - message: names need a domain, as nvidia.com/gpu has
                      rule: self.all(name, name.contains('/'))
                    description: Extended resources by name, such as nvidia.com/gpu.
                  percent:
                    type: number
                    x-kubernetes-validations:
                    - message: must be above 0 and at most 100
                      rule: self > 0.0 && self <= 100.0
                    description: A share of the parent's maximum, or at the top of the cluster.
              preemptible:
                type: boolean
                description: If false, what it has borrowed is never taken back. Inherited; else true.
              maxContainer:
                type: object
                description: The largest container. The operator's own limit holds as well. Inherited.
                properties:
                  memory:
                    maxLength: 32
                    x-kubernetes-int-or-string: true
                    x-kubernetes-validations:
                    - message: must be at least 1Mi and have a unit, such as 512Mi or 2Gi (to Kubernetes, 512m is half a byte)
                      rule: type(self) == string && self.matches('^[0-9]{1,7}([.][0-9]{1,6})?(Ki|Mi|Gi|Ti|k|M|G|T)$') && quantity(self).compareTo(quantity('1Mi'))
                        >= 0
                    description: Memory, such as 64Gi. Unset, it is not bounded here.
                  vcores:
                    type: integer
                    x-kubernetes-validations:
                    - message: must be a whole number from 1 to 1000000
                      rule: self >= 1 && self <= 1000000
                    description: Virtual cores. Unset, they are not bounded here.
                  extended:
                    additionalProperties:
                      type: integer
                      x-kubernetes-validations:
                      - message: must be a whole number from 1 to 1000000
                        rule: self >= 1 && self <= 1000000
                    maxProperties: 16
                    type: object
                    x-kubernetes-validations:
                    - message: names need a domain, as nvidia.com/gpu has
                      rule: self.all(name, name.contains('/'))
                    description: Extended resources by name, such as nvidia.com/gpu.
              maxMasterPercent:
                type: number
                x-kubernetes-validations:
                - message: must be above 0 and below 100, to leave room for workers
                  rule: self > 0.0 && self < 100.0
                description: The share of a leaf's maximum that masters may hold. One master is always let through. Inherited;
                  else 10.
              ordering:
                enum:
                - FIFO
                - Fair
                type: string
                description: Among applications of one priority, the oldest goes first, or who holds least. Inherited; else
                  FIFO.
              userLimit:
                type: object
                description: What one user may hold of a leaf. Inherited, as a whole.
                properties:
                  minimumPercent:
                    type: number
                    x-kubernetes-validations:
                    - message: must be above 0 and at most 100
                      rule: self > 0.0 && self <= 100.0
                    description: While several users wait, one who holds more than an equal share and more than this gets
                      no more.
                  factor:
                    type: number
                    x-kubernetes-validations:
                    - message: must be above 0 and at most 1000000
                      rule: self > 0.0 && self <= 1000000.0
                    description: A user who holds more than this times the guarantee, if any, gets no more. Unset, a lone
                      user may borrow.
              maxApplications:
                type: integer
                x-kubernetes-validations:
                - message: must be a whole number from 0 to 2147483647
                  rule: self >= 0 && self <= 2147483647
                description: With this many live applications here and below, further ones are refused.
              maxParallelApplications:
                type: integer
                x-kubernetes-validations:
                - message: must be a whole number from 0 to 2147483647
                  rule: self >= 0 && self <= 2147483647
                description: With this many let in here and below, further ones wait.
              maxParallelApplicationsPerUser:
                type: integer
                x-kubernetes-validations:
                - message: must be a whole number from 0 to 2147483647
                  rule: self >= 0 && self <= 2147483647
                description: The same, for each user.
              maxParallelApplicationsOf:
                additionalProperties:
                  type: integer
                  x-kubernetes-validations:
                  - message: must be a whole number from 0 to 2147483647
                    rule: self >= 0 && self <= 2147483647
                maxProperties: 1024
                type: object
                description: Other figures for these users.
              defaultPriority:
                maximum: 2147483647
                minimum: 0
                type: integer
                description: The priority of applications that set none. Inherited; else 0.
              defaultLifetime:
                maxLength: 32
                x-kubernetes-int-or-string: true
                x-kubernetes-validations:
                - message: 'must be above zero: a number of seconds, or a duration such as 90s, 1h30m or 7d'
                  rule: 'type(self) == int ? self > 0 : self.matches(''^([0-9]{1,5}d)?([0-9]{1,7}h)?([0-9]{1,8}m)?([0-9]{1,10}s)?$'')
                    && self.matches(''[1-9]'')'
                description: The lifetime of applications that set none. Inherited.
              maxLifetime:
                maxLength: 32
                x-kubernetes-int-or-string: true
                x-kubernetes-validations:
                - message: 'must be above zero: a number of seconds, or a duration such as 90s, 1h30m or 7d'
                  rule: 'type(self) == int ? self > 0 : self.matches(''^([0-9]{1,5}d)?([0-9]{1,7}h)?([0-9]{1,8}m)?([0-9]{1,10}s)?$'')
                    && self.matches(''[1-9]'')'
                description: A longer lifetime, or none, is lowered to this. Inherited.
              nodeLabels:
                maxItems: 256
                type: array
                description: The node labels that it may use, besides nodes that have none. Inherited; else `*`, any that
                  a node has.
                items:
                  maxLength: 63
                  type: string
                  x-kubernetes-validations:
                  - message: must be a label's value, or *
                    rule: self == '*' || self.matches('^[A-Za-z0-9]([-_.A-Za-z0-9]{0,61}[A-Za-z0-9])?$')
              defaultNodeLabel:
                maxLength: 63
                type: string
                x-kubernetes-validations:
                - message: 'must be the value of a Kubernetes label: letters, digits, ''-'', ''_'' and ''.'''
                  rule: self == '' || self.matches('^[A-Za-z0-9]([-_.A-Za-z0-9]{0,61}[A-Za-z0-9])?$')
                description: The node label of applications that name none. Inherited.
              acls:
                type: object
                description: Who may use it. An applied application's user is `system:namespace:` and its namespace.
                properties:
                  submit:
                    maxLength: 16384
                    type: string
                    description: 'Who may submit here and below: users, a space, then groups. With none set in its line, anyone
                      may.'
                  administer:
                    maxLength: 16384
                    type: string
                    description: Who may submit here and below, and see and change the applications there over RPC.
              mappings:
                maxItems: 1024
                type: array
                description: On `root` only. An application for `default` goes to the first of these that is for its user
                  and exists.
                items:
                  required:
                  - queue
                  type: object
                  properties:
                    user:
                      maxLength: 1024
                      minLength: 1
                      type: string
                      description: The user that it is for. Unset, any.
                    group:
                      maxLength: 1024
                      minLength: 1
                      type: string
                      description: A group that the user must be in. Unset, any.
                    queue:
                      description: A leaf, by YARN's name or path. It may hold %user, %primary_group and %secondary_group.
                      maxLength: 1024
                      minLength: 1
                      type: string
              mappingsOverride:
                type: boolean
                description: On `root` only. If true, mappings also move applications that name another queue.
              namespaces:
                maxItems: 1024
                type: array
                description: The namespaces that may submit. Inherited; else every one that the operator serves.
                items:
                  maxLength: 253
                  type: string
                  x-kubernetes-validations:
                  - message: 'must be the name of a Kubernetes object: lower-case letters, digits, ''-'' and ''.'''
                    rule: self.matches('^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$')
              image:
                maxLength: 512
                type: string
                x-kubernetes-validations:
                - message: must be an image reference with no white space, such as busybox:1.37
                  rule: self.matches('^[!-~]+$')
                description: The image of containers for which neither they nor their application name one. Inherited.
              allow:
                type: object
                description: What pod templates may use besides the allow-list. Inherited, as a whole; else nothing.
                properties:
                  hostNetwork:
                    default: false
                    description: The node's network and host ports, so that a Hadoop container's host is its node's name.
                    type: boolean
                  hostAccess:
                    default: false
                    description: Those, the other host namespaces, and hostPath, nfs and inline csi volumes.
                    type: boolean
                  privileged:
                    default: false
                    description: Privileged containers, capabilities past the baseline, unconfined profiles, sysctls and runtime
                      classes.
                    type: boolean
                  serviceAccounts:
                    maxItems: 1024
                    type: array
                    description: Service accounts besides `default`.
                    items:
                      maxLength: 253
                      type: string
                      x-kubernetes-validations:
                      - message: 'must be the name of a Kubernetes object: lower-case letters, digits, ''-'' and ''.'''
                        rule: self.matches('^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$')
                  priorityClasses:
                    maxItems: 1024
                    type: array
                    description: Priority classes.
                    items:
                      maxLength: 253
                      type: string
                      x-kubernetes-validations:
                      - message: 'must be the name of a Kubernetes object: lower-case letters, digits, ''-'' and ''.'''
                        rule: self.matches('^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$')
              submissions:
                type: object
                description: For applications submitted over Hadoop RPC, which cannot say it themselves. Inherited, as a whole.
                properties:
                  namespace:
                    maxLength: 253
                    type: string
                    x-kubernetes-validations:
                    - message: 'must be the name of a Kubernetes object: lower-case letters, digits, ''-'' and ''.'''
                      rule: self.matches('^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$')
                    description: Where they run. Unset, the first served namespace that the queue takes.
                  podTemplate:
                    type: object
                    description: Their pod template, such as the volume on which clients stage files. It needs `allow` like
                      any other.
                    properties:
                      metadata:
                        type: object
                        properties:
                          annotations:
                            additionalProperties:
                              type: string
                            maxProperties: 256
                            type: object
                          labels:
                            additionalProperties:
                              type: string
                            maxProperties: 256
                            type: object
                      spec:
                        type: object
                        properties:
                          activeDeadlineSeconds:
                            type: integer
                          affinity:
                            type: object
                            properties:
                              nodeAffinity:
                                type: object
                                properties:
                                  preferredDuringSchedulingIgnoredDuringExecution:
                                    maxItems: 64
                                    type: array
                                    items:
                                      required:
                                      - preference
                                      - weight
                                      type: object
                                      properties:
                                        preference:
                                          type: object
                                          properties:
                                            matchExpressions:
                                              maxItems: 64
                                              type: array
                                              items:
                                                required:
                                                - key
                                                - operator
                                                type: object
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    maxItems: 256
                                                    type: array
                                                    items:
                                                      type: string
                                            matchFields:
                                              maxItems: 64
                                              type: array
                                              items:
                                                required:
                                                - key
                                                - operator
                                                type: object
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    maxItems: 256
                                                    type: array
                                                    items:
                                                      type: string
                                        weight:
                                          type: integer
                                  requiredDuringSchedulingIgnoredDuringExecution:
                                    required:
                                    - nodeSelectorTerms
                                    type: object
                                    properties:
                                      nodeSelectorTerms:
                                        maxItems: 64
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            matchExpressions:
                                              maxItems: 64
                                              type: array
                                              items:
                                                required:
                                                - key
                                                - operator
                                                type: object
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    maxItems: 256
                                                    type: array
                                                    items:
                                                      type: string
                                            matchFields:
                                              maxItems: 64
                                              type: array
                                              items:
                                                required:
                                                - key
                                                - operator
                                                type: object
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    maxItems: 256
                                                    type: array
                                                    items:
                                                      type: string
                              podAffinity:
                                type: object
                                properties:
                                  preferredDuringSchedulingIgnoredDuringExecution:
                                    maxItems: 64
                                    type: array
                                    items:
                                      required:
                                      - podAffinityTerm
                                      - weight
                                      type: object
                                      properties:
                                        podAffinityTerm:
                                          required:
                                          - topologyKey
                                          type: object
                                          properties:
                                            labelSelector:
                                              type: object
                                              properties:
                                                matchExpressions:
                                                  maxItems: 64
                                                  type: array
                                                  items:
                                                    required:
                                                    - key
                                                    - operator
                                                    type: object
                                                    properties:
                                                      key:
                                                        type: string
                                                      operator:
                                                        type: string
                                                      values:
                                                        maxItems: 256
                                                        type: array
                                                        items:
                                                          type: string
                                                matchLabels:
                                                  additionalProperties:
                                                    type: string
                                                  maxProperties: 64
                                                  type: object
                                            matchLabelKeys:
                                              maxItems: 64
                                              type: array
                                              items:
                                                type: string
                                            mismatchLabelKeys:
                                              maxItems: 64
                                              type: array
                                              items:
                                                type: string
                                            namespaceSelector:
                                              type: object
                                              properties:
                                                matchExpressions:
                                                  maxItems: 64
                                                  type: array
                                                  items:
                                                    required:
                                                    - key
                                                    - operator
                                                    type: object
                                                    properties:
                                                      key:
                                                        type: string
                                                      operator:
                                                        type: string
                                                      values:
                                                        maxItems: 256
                                                        type: array
                                                        items:
                                                          type: string
                                                matchLabels:
                                                  additionalProperties:
                                                    type: string
                                                  maxProperties: 64
                                                  type: object
                                            namespaces:
                                              maxItems: 64
                                              type: array
                                              items:
                                                type: string
                                            topologyKey:
                                              type: string
                                        weight:
                                          type: integer
                                  requiredDuringSchedulingIgnoredDuringExecution:
                                    maxItems: 64
                                    type: array
                                    items:
                                      required:
                                      - topologyKey
                                      type: object
                                      properties:
                                        labelSelector:
                                          type: object
                                          properties:
                                            matchExpressions:
                                              maxItems: 64
                                              type: array
                                              items:
                                                required:
                                                - key
                                                - operator
                                                type: object
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    maxItems: 256
                                                    type: array
                                                    items:
                                                      type: string
                                            matchLabels:
                                              additionalProperties:
                                                type: string
                                              maxProperties: 64
                                              type: object
                                        matchLabelKeys:
                                          maxItems: 64
                                          type: array
                                          items:
                                            type: string
                                        mismatchLabelKeys:
                                          maxItems: 64
                                          type: array
                                          items:
                                            type: string
                                        namespaceSelector:
                                          type: object
                                          properties:
                                            matchExpressions:
                                              maxItems: 64
                                              type: array
                                              items:
                                                required:
                                                - key
                                                - operator
                                                type: object
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    maxItems: 256
                                                    type: array
                                                    items:
                                                      type: string
                                            matchLabels:
                                              additionalProperties:
                                                type: string
                                              maxProperties: 64
                                              type: object
                                        namespaces:
                                          maxItems: 64
                                          type: array
                                          items:
                                            type: string
                                        topologyKey:
                                          type: string
                              podAntiAffinity:
                                type: object
                                properties:
                                  preferredDuringSchedulingIgnoredDuringExecution:
                                    maxItems: 64
                                    type: array
                                    items:
                                      required:
                                      - podAffinityTerm
                                      - weight
                                      type: object
                                      properties:
                                        podAffinityTerm:
                                          required:
                                          - topologyKey
                                          type: object
                                          properties:
                                            labelSelector:
                                              type: object
                                              properties:
                                                matchExpressions:
                                                  maxItems: 64
                                                  type: array
                                                  items:
                                                    required:
                                                    - key
                                                    - operator
                                                    type: object
                                                    properties:
                                                      key:
                                                        type: string
                                                      operator:
                                                        type: string
                                                      values:
                                                        maxItems: 256
                                                        type: array
                                                        items:
                                                          type: string
                                                matchLabels:
                                                  additionalProperties:
                                                    type: string
                                                  maxProperties: 64
                                                  type: object
                                            matchLabelKeys:
                                              maxItems: 64
                                              type: array
                                              items:
                                                type: string
                                            mismatchLabelKeys:
                                              maxItems: 64
                                              type: array
                                              items:
                                                type: string
                                            namespaceSelector:
                                              type: object
                                              properties:
                                                matchExpressions:
                                                  maxItems: 64
                                                  type: array
                                                  items:
                                                    required:
                                                    - key
                                                    - operator
                                                    type: object
                                                    properties:
                                                      key:
                                                        type: string
                                                      operator:
                                                        type: string
                                                      values:
                                                        maxItems: 256
                                                        type: array
                                                        items:
                                                          type: string
                                                matchLabels:
                                                  additionalProperties:
                                                    type: string
                                                  maxProperties: 64
                                                  type: object
                                            namespaces:
                                              maxItems: 64
                                              type: array
                                              items:
                                                type: string
                                            topologyKey:
                                              type: string
                                        weight:
                                          type: integer
                                  requiredDuringSchedulingIgnoredDuringExecution:
                                    maxItems: 64
                                    type: array
                                    items:
                                      required:
                                      - topologyKey
                                      type: object
                                      properties:
                                        labelSelector:
                                          type: object
                                          properties:
                                            matchExpressions:
                                              maxItems: 64
                                              type: array
                                              items:
                                                required:
                                                - key
                                                - operator
                                                type: object
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    maxItems: 256
                                                    type: array
                                                    items:
                                                      type: string
                                            matchLabels:
                                              additionalProperties:
                                                type: string
                                              maxProperties: 64
                                              type: object
                                        matchLabelKeys:
                                          maxItems: 64
                                          type: array
                                          items:
                                            type: string
                                        mismatchLabelKeys:
                                          maxItems: 64
                                          type: array
                                          items:
                                            type: string
                                        namespaceSelector:
                                          type: object
                                          properties:
                                            matchExpressions:
                                              maxItems: 64
                                              type: array
                                              items:
                                                required:
                                                - key
                                                - operator
                                                type: object
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    maxItems: 256
                                                    type: array
                                                    items:
                                                      type: string
                                            matchLabels:
                                              additionalProperties:
                                                type: string
                                              maxProperties: 64
                                              type: object
                                        namespaces:
                                          maxItems: 64
                                          type: array
                                          items:
                                            type: string
                                        topologyKey:
                                          type: string
                          automountServiceAccountToken:
                            type: boolean
                          containers:
                            maxItems: 16
                            type: array
                            items:
                              required:
                              - name
                              type: object
                              properties:
                                args:
                                  maxItems: 1024
                                  type: array
                                  items:
                                    type: string
                                command:
                                  maxItems: 1024
                                  type: array
                                  items:
                                    type: string
                                env:
                                  maxItems: 256
                                  type: array
                                  items:
                                    required:
                                    - name
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                      value:
                                        type: string
                                      valueFrom:
                                        type: object
                                        properties:
                                          configMapKeyRef:
                                            required:
                                            - key
                                            type: object
                                            properties:
                                              key:
                                                type: string
                                              name:
                                                type: string
                                              optional:
                                                type: boolean
                                          fieldRef:
                                            required:
                                            - fieldPath
                                            type: object
                                            properties:
                                              apiVersion:
                                                type: string
                                              fieldPath:
                                                type: string
                                          fileKeyRef:
                                            required:
                                            - key
                                            - path
                                            - volumeName
                                            type: object
                                            properties:
                                              key:
                                                type: string
                                              optional:
                                                type: boolean
                                              path:
                                                type: string
                                              volumeName:
                                                type: string
                                          resourceFieldRef:
                                            required:
                                            - resource
                                            type: object
                                            properties:
                                              containerName:
                                                type: string
                                              divisor:
                                                minimum: 0
                                                pattern: ^([0-9]{1,19}([.][0-9]{0,9})?|[.][0-9]{1,9})([KMGTP]i|[numkMGTP]|[eE][0-9])?$
                                                x-kubernetes-int-or-string: true
                                              resource:
                                                type: string
                                          secretKeyRef:
                                            required:
                                            - key
                                            type: object
                                            properties:
                                              key:
                                                type: string
                                              name:
                                                type: string
                                              optional:
                                                type: boolean
                                envFrom:
                                  maxItems: 64
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      configMapRef:
                                        type: object
                                        properties:
                                          name:
                                            type: string
                                          optional:
                                            type: boolean
                                      prefix:
                                        type: string
                                      secretRef:
                                        type: object
                                        properties:
                                          name:
                                            type: string
                                          optional:
                                            type: boolean
                                image:
                                  type: string
                                imagePullPolicy:
                                  type: string
                                lifecycle:
                                  type: object
                                  properties:
                                    postStart:
                                      type: object
                                      properties:
                                        exec:
                                          type: object
                                          properties:
                                            command:
                                              maxItems: 1024
                                              type: array
                                              items:
                                                type: string
                                        httpGet:
                                          required:
                                          - port
                                          type: object
                                          properties:
                                            host:
                                              type: string
                                            httpHeaders:
                                              maxItems: 64
                                              type: array
                                              items:
                                                required:
                                                - name
                                                - value
                                                type: object
                                                properties:
                                                  name:
                                                    type: string
                                                  value:
                                                    type: string
                                            path:
                                              type: string
                                            port:
                                              x-kubernetes-int-or-string: true
                                            protocol:
                                              type: string
                                            scheme:
                                              type: string
                                        sleep:
                                          required:
                                          - seconds
                                          type: object
                                          properties:
                                            seconds:
                                              type: integer
                                        tcpSocket:
                                          required:
                                          - port
                                          type: object
                                          properties:
                                            host:
                                              type: string
                                            port:
                                              x-kubernetes-int-or-string: true
                                    preStop:
                                      type: object
                                      properties:
                                        exec:
                                          type: object
                                          properties:
                                            command:
                                              maxItems: 1024
                                              type: array
                                              items:
                                                type: string
                                        httpGet:
                                          required:
                                          - port
                                          type: object
                                          properties:
                                            host:
                                              type: string
                                            httpHeaders:
                                              maxItems: 64
                                              type: array
                                              items:
                                                required:
                                                - name
                                                - value
                                                type: object
                                                properties:
                                                  name:
                                                    type: string
                                                  value:
                                                    type: string
                                            path:
                                              type: string
                                            port:
                                              x-kubernetes-int-or-string: true
                                            protocol:
                                              type: string
                                            scheme:
                                              type: string
                                        sleep:
                                          required:
                                          - seconds
                                          type: object
                                          properties:
                                            seconds:
                                              type: integer
                                        tcpSocket:
                                          required:
                                          - port
                                          type: object
                                          properties:
                                            host:
                                              type: string
                                            port:
                                              x-kubernetes-int-or-string: true
                                    stopSignal:
                                      type: string
                                livenessProbe:
                                  type: object
                                  properties:
                                    exec:
                                      type: object
                                      properties:
                                        command:
                                          maxItems: 1024
                                          type: array
                                          items:
                                            type: string
                                    failureThreshold:
                                      type: integer
                                    grpc:
                                      required:
                                      - port
                                      type: object
                                      properties:
                                        mode:
                                          type: string
                                        port:
                                          type: integer
                                        service:
                                          type: string
                                    httpGet:
                                      required:
                                      - port
                                      type: object
                                      properties:
                                        host:
                                          type: string
                                        httpHeaders:
                                          maxItems: 64
                                          type: array
                                          items:
                                            required:
                                            - name
                                            - value
                                            type: object
                                            properties:
                                              name:
                                                type: string
                                              value:
                                                type: string
                                        path:
                                          type: string
                                        port:
                                          x-kubernetes-int-or-string: true
                                        protocol:
                                          type: string
                                        scheme:
                                          type: string
                                    initialDelaySeconds:
                                      type: integer
                                    periodSeconds:
                                      type: integer
                                    successThreshold:
                                      type: integer
                                    tcpSocket:
                                      required:
                                      - port
                                      type: object
                                      properties:
                                        host:
                                          type: string
                                        port:
                                          x-kubernetes-int-or-string: true
                                    terminationGracePeriodSeconds:
                                      type: integer
                                    timeoutSeconds:
                                      type: integer
                                name:
                                  type: string
                                ports:
                                  maxItems: 64
                                  type: array
                                  items:
                                    required:
                                    - containerPort
                                    type: object
                                    properties:
                                      containerPort:
                                        type: integer
                                      hostIP:
                                        type: string
                                      hostPort:
                                        type: integer
                                      name:
                                        type: string
                                      protocol:
                                        type: string
                                readinessProbe:
                                  type: object
                                  properties:
                                    exec:
                                      type: object
                                      properties:
                                        command:
                                          maxItems: 1024
                                          type: array
                                          items:
                                            type: string
                                    failureThreshold:
                                      type: integer
                                    grpc:
                                      required:
                                      - port
                                      type: object
                                      properties:
                                        mode:
                                          type: string
                                        port:
                                          type: integer
                                        service:
                                          type: string
                                    httpGet:
                                      required:
                                      - port
                                      type: object
                                      properties:
                                        host:
                                          type: string
                                        httpHeaders:
                                          maxItems: 64
                                          type: array
                                          items:
                                            required:
                                            - name
                                            - value
                                            type: object
                                            properties:
                                              name:
                                                type: string
                                              value:
                                                type: string
                                        path:
                                          type: string
                                        port:
                                          x-kubernetes-int-or-string: true
                                        protocol:
                                          type: string
                                        scheme:
                                          type: string
                                    initialDelaySeconds:
                                      type: integer
                                    periodSeconds:
                                      type: integer
                                    successThreshold:
                                      type: integer
                                    tcpSocket:
                                      required:
                                      - port
                                      type: object
                                      properties:
                                        host:
                                          type: string
                                        port:
                                          x-kubernetes-int-or-string: true
                                    terminationGracePeriodSeconds:
                                      type: integer
                                    timeoutSeconds:
                                      type: integer
                                resizePolicy:
                                  maxItems: 64
                                  type: array
                                  items:
                                    required:
                                    - resourceName
                                    - restartPolicy
                                    type: object
                                    properties:
                                      resourceName:
                                        type: string
                                      restartPolicy:
                                        type: string
                                resources:
                                  type: object
                                  properties:
                                    claims:
                                      maxItems: 64
                                      type: array
                                      items:
                                        required:
                                        - name
                                        type: object
                                        properties:
                                          name:
                                            type: string
                                          request:
                                            type: string
                                    limits:
                                      additionalProperties:
                                        minimum: 0
                                        pattern: ^([0-9]{1,19}([.][0-9]{0,9})?|[.][0-9]{1,9})([KMGTP]i|[numkMGTP]|[eE][0-9])?$
                                        x-kubernetes-int-or-string: true
                                      maxProperties: 16
                                      type: object
                                    requests:
                                      additionalProperties:
                                        minimum: 0
                                        pattern: ^([0-9]{1,19}([.][0-9]{0,9})?|[.][0-9]{1,9})([KMGTP]i|[numkMGTP]|[eE][0-9])?$
                                        x-kubernetes-int-or-string: true
                                      maxProperties: 16
                                      type: object
                                restartPolicy:
                                  type: string
                                restartPolicyRules:
                                  maxItems: 64
                                  type: array
                                  items:
                                    required:
                                    - action
                                    type: object
                                    properties:
                                      action:
                                        type: string
                                      exitCodes:
                                        required:
                                        - operator
                                        type: object
                                        properties:
                                          operator:
                                            type: string
                                          values:
                                            maxItems: 256
                                            type: array
                                            items:
                                              type: integer
                                securityContext:
                                  type: object
                                  properties:
                                    allowPrivilegeEscalation:
                                      type: boolean
                                    appArmorProfile:
                                      required:
                                      - type
                                      type: object
                                      properties:
                                        localhostProfile:
                                          type: string
                                        type:
                                          type: string
                                    capabilities:
                                      type: object
                                      properties:
                                        add:
                                          maxItems: 64
                                          type: array
                                          items:
                                            type: string
                                        drop:
                                          maxItems: 64
                                          type: array
                                          items:
                                            type: string
                                    privileged:
                                      type: boolean
                                    procMount:
                                      type: string
                                    readOnlyRootFilesystem:
                                      type: boolean
                                    runAsGroup:
                                      type: integer
                                    runAsNonRoot:
                                      type: boolean
                                    runAsUser:
                                      type: integer
                                    seLinuxOptions:
                                      type: object
                                      properties:
                                        level:
                                          type: string
                                        role:
                                          type: string
                                        type:
                                          type: string
                                        user:
                                          type: string
                                    seccompProfile:
                                      required:
                                      - type
                                      type: object
                                      properties:
                                        localhostProfile:
                                          type: string
                                        type:
                                          type: string
                                    windowsOptions:
                                      type: object
                                      properties:
                                        gmsaCredentialSpec:
                                          type: string
                                        gmsaCredentialSpecName:
                                          type: string
                                        hostProcess:
                                          type: boolean
                                        runAsUserName:
                                          type: string
                                startupProbe:
                                  type: object
                                  properties:
                                    exec:
                                      type: object
                                      properties:
                                        command:
                                          maxItems: 1024
                                          type: array
                                          items:
                                            type: string
                                    failureThreshold:
                                      type: integer
                                    grpc:
                                      required:
                                      - port
                                      type: object
                                      properties:
                                        mode:
                                          type: string
                                        port:
                                          type: integer
                                        service:
                                          type: string
                                    httpGet:
                                      required:
                                      - port
                                      type: object
                                      properties:
                                        host:
                                          type: string
                                        httpHeaders:
                                          maxItems: 64
                                          type: array
                                          items:
                                            required:
                                            - name
                                            - value
                                            type: object
                                            properties:
                                              name:
                                                type: string
                                              value:
                                                type: string
                                        path:
                                          type: string
                                        port:
                                          x-kubernetes-int-or-string: true
                                        protocol:
                                          type: string
                                        scheme:
                                          type: string
                                    initialDelaySeconds:
                                      type: integer
                                    periodSeconds:
                                      type: integer
                                    successThreshold:
                                      type: integer
                                    tcpSocket:
                                      required:
                                      - port
                                      type: object
                                      properties:
                                        host:
                                          type: string
                                        port:
                                          x-kubernetes-int-or-string: true
                                    terminationGracePeriodSeconds:
                                      type: integer
                                    timeoutSeconds:
                                      type: integer
                                stdin:
                                  type: boolean
                                stdinOnce:
                                  type: boolean
                                terminationMessagePath:
                                  type: string
                                terminationMessagePolicy:
                                  type: string
                                tty:
                                  type: boolean
                                volumeDevices:
                                  maxItems: 64
                                  type: array
                                  items:
                                    required:
                                    - devicePath
                                    - name
                                    type: object
                                    properties:
                                      devicePath:
                                        type: string
                                      name:
                                        type: string
                                volumeMounts:
                                  maxItems: 64
                                  type: array
                                  items:
                                    required:
                                    - mountPath
                                    - name
                                    type: object
                                    properties:
                                      bindMountOptions:
                                        maxItems: 64
                                        type: array
                                        items:
                                          type: string
                                      mountPath:
                                        type: string
                                      mountPropagation:
                                        type: string
                                      name:
                                        type: string
                                      readOnly:
                                        type: boolean
                                      recursiveReadOnly:
                                        type: string
                                      subPath:
                                        type: string
                                      subPathExpr:
                                        type: string
                                workingDir:
                                  type: string
                          dnsConfig:
                            type: object
                            properties:
                              nameservers:
                                maxItems: 64
                                type: array
                                items:
                                  type: string
                              options:
                                maxItems: 64
                                type: array
                                items:
                                  type: object
                                  properties:
                                    name:
                                      type: string
                                    value:
                                      type: string
                              searches:
                                maxItems: 64
                                type: array
                                items:
                                  type: string
                          dnsPolicy:
                            type: string
                          enableServiceLinks:
                            type: boolean
                          ephemeralContainers:
                            maxItems: 64
                            type: array
                            items:
                              type: object
                          evictionResponders:
                            maxItems: 64
                            type: array
                            items:
                              required:
                              - name
                              - priority
                              type: object
                              properties:
                                name:
                                  type: string
                                priority:
                                  type: integer
                          hostAliases:
                            maxItems: 64
                            type: array
                            items:
                              required:
                              - ip
                              type: object
                              properties:
                                hostnames:
                                  maxItems: 64
                                  type: array
                                  items:
                                    type: string
                                ip:
                                  type: string
                          hostIPC:
                            type: boolean
                          hostNetwork:
                            type: boolean
                          hostPID:
                            type: boolean
                          hostUsers:
                            type: boolean
                          hostname:
                            type: string
                          hostnameOverride:
                            type: string
                          imagePullSecrets:
                            maxItems: 64
                            type: array
                            items:
                              type: object
                              properties:
                                name:
                                  type: string
                          initContainers:
                            maxItems: 16
                            type: array
                            items:
                              required:
                              - name
                              type: object
                              properties:
                                args:
                                  maxItems: 1024
                                  type: array
                                  items:
                                    type: string
                                command:
                                  maxItems: 1024
                                  type: array
                                  items:
                                    type: string
                                env:
                                  maxItems: 256
                                  type: array
                                  items:
                                    required:
                                    - name
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                      value:
                                        type: string
                                      valueFrom:
                                        type: object
                                        properties:
                                          configMapKeyRef:
                                            required:
                                            - key
                                            type: object
                                            properties:
                                              key:
                                                type: string
                                              name:
                                                type: string
                                              optional:
                                                type: boolean
                                          fieldRef:
                                            required:
                                            - fieldPath
                                            type: object
                                            properties:
                                              apiVersion:
                                                type: string
                                              fieldPath:
                                                type: string
                                          fileKeyRef:
                                            required:
                                            - key
                                            - path
                                            - volumeName
                                            type: object
                                            properties:
                                              key:
                                                type: string
                                              optional:
                                                type: boolean
                                              path:
                                                type: string
                                              volumeName:
                                                type: string
                                          resourceFieldRef:
                                            required:
                                            - resource
                                            type: object
                                            properties:
                                              containerName:
                                                type: string
                                              divisor:
                                                minimum: 0
                                                pattern: ^([0-9]{1,19}([.][0-9]{0,9})?|[.][0-9]{1,9})([KMGTP]i|[numkMGTP]|[eE][0-9])?$
                                                x-kubernetes-int-or-string: true
                                              resource:
                                                type: string
                                          secretKeyRef:
                                            required:
                                            - key
                                            type: object
                                            properties:
                                              key:
                                                type: string
                                              name:
                                                type: string
                                              optional:
                                                type: boolean
                                envFrom:
                                  maxItems: 64
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      configMapRef:
                                        type: object
                                        properties:
                                          name:
                                            type: string
                                          optional:
                                            type: boolean
                                      prefix:
                                        type: string
                                      secretRef:
                                        type: object
                                        properties:
                                          name:
                                            type: string
                                          optional:
                                            type: boolean
                                image:
                                  type: string
                                imagePullPolicy:
                                  type: string
                                lifecycle:
                                  type: object
                                  properties:
                                    postStart:
                                      type: object
                                      properties:
                                        exec:
                                          type: object
                                          properties:
                                            command:
                                              maxItems: 1024
                                              type: array
                                              items:
                                                type: string
                                        httpGet:
                                          required:
                                          - port
                                          type: object
                                          properties:
                                            host:
                                              type: string
                                            httpHeaders:
                                              maxItems: 64
                                              type: array
                                              items:
                                                required:
                                                - name
                                                - value
                                                type: object
                                                properties:
                                                  name:
                                                    type: string
                                                  value:
                                                    type: string
                                            path:
                                              type: string
                                            port:
                                              x-kubernetes-int-or-string: true
                                            protocol:
                                              type: string
                                            scheme:
                                              type: string
                                        sleep:
                                          required:
                                          - seconds
                                          type: object
                                          properties:
                                            seconds:
                                              type: integer
                                        tcpSocket:
                                          required:
                                          - port
                                          type: object
                                          properties:
                                            host:
                                              type: string
                                            port:
                                              x-kubernetes-int-or-string: true
                                    preStop:
                                      type: object
                                      properties:
                                        exec:
                                          type: object
                                          properties:
                                            command:
                                              maxItems: 1024
                                              type: array
                                              items:
                                                type: string
                                        httpGet:
                                          required:
                                          - port
                                          type: object
                                          properties:
                                            host:
                                              type: string
                                            httpHeaders:
                                              maxItems: 64
                                              type: array
                                              items:
                                                required:
                                                - name
                                                - value
                                                type: object
                                                properties:
                                                  name:
                                                    type: string
                                                  value:
                                                    type: string
                                            path:
                                              type: string
                                            port:
                                              x-kubernetes-int-or-string: true
                                            protocol:
                                              type: string
                                            scheme:
                                              type: string
                                        sleep:
                                          required:
                                          - seconds
                                          type: object
                                          properties:
                                            seconds:
                                              type: integer
                                        tcpSocket:
                                          required:
                                          - port
                                          type: object
                                          properties:
                                            host:
                                              type: string
                                            port:
                                              x-kubernetes-int-or-string: true
                                    stopSignal:
                                      type: string
                                livenessProbe:
                                  type: object
                                  properties:
                                    exec:
                                      type: object
                                      properties:
                                        command:
                                          maxItems: 1024
                                          type: array
                                          items:
                                            type: string
                                    failureThreshold:
                                      type: integer
                                    grpc:
                                      required:
                                      - port
                                      type: object
                                      properties:
                                        mode:
                                          type: string
                                        port:
                                          type: integer
                                        service:
                                          type: string
                                    httpGet:
                                      required:
                                      - port
                                      type: object
                                      properties:
                                        host:
                                          type: string
                                        httpHeaders:
                                          maxItems: 64
                                          type: array
                                          items:
                                            required:
                                            - name
                                            - value
                                            type: object
                                            properties:
                                              name:
                                                type: string
                                              value:
                                                type: string
                                        path:
                                          type: string
                                        port:
                                          x-kubernetes-int-or-string: true
                                        protocol:
                                          type: string
                                        scheme:
                                          type: string
                                    initialDelaySeconds:
                                      type: integer
                                    periodSeconds:
                                      type: integer
                                    successThreshold:
                                      type: integer
                                    tcpSocket:
                                      required:
                                      - port
                                      type: object
                                      properties:
                                        host:
                                          type: string
                                        port:
                                          x-kubernetes-int-or-string: true
                                    terminationGracePeriodSeconds:
                                      type: integer
                                    timeoutSeconds:
                                      type: integer
                                name:
                                  type: string
                                ports:
                                  maxItems: 64
                                  type: array
                                  items:
                                    required:
                                    - containerPort
                                    type: object
                                    properties:
                                      containerPort:
                                        type: integer
                                      hostIP:
                                        type: string
                                      hostPort:
                                        type: integer
                                      name:
                                        type: string
                                      protocol:
                                        type: string
                                readinessProbe:
                                  type: object
                                  properties:
                                    exec:
                                      type: object
                                      properties:
                                        command:
                                          maxItems: 1024
                                          type: array
                                          items:
                                            type: string
                                    failureThreshold:
                                      type: integer
                                    grpc:
                                      required:
                                      - port
                                      type: object
                                      properties:
                                        mode:
                                          type: string
                                        port:
                                          type: integer
                                        service:
                                          type: string
                                    httpGet:
                                      required:
                                      - port
                                      type: object
                                      properties:
                                        host:
                                          type: string
                                        httpHeaders:
                                          maxItems: 64
                                          type: array
                                          items:
                                            required:
                                            - name
                                            - value
                                            type: object
                                            properties:
                                              name:
                                                type: string
                                              value:
                                                type: string
                                        path:
                                          type: string
                                        port:
                                          x-kubernetes-int-or-string: true
                                        protocol:
                                          type: string
                                        scheme:
                                          type: string
                                    initialDelaySeconds:
                                      type: integer
                                    periodSeconds:
                                      type: integer
                                    successThreshold:
                                      type: integer
                                    tcpSocket:
                                      required:
                                      - port
                                      type: object
                                      properties:
                                        host:
                                          type: string
                                        port:
                                          x-kubernetes-int-or-string: true
                                    terminationGracePeriodSeconds:
                                      type: integer
                                    timeoutSeconds:
                                      type: integer
                                resizePolicy:
                                  maxItems: 64
                                  type: array
                                  items:
                                    required:
                                    - resourceName
                                    - restartPolicy
                                    type: object
                                    properties:
                                      resourceName:
                                        type: string
                                      restartPolicy:
                                        type: string
                                resources:
                                  type: object
                                  properties:
                                    claims:
                                      maxItems: 64
                                      type: array
                                      items:
                                        required:
                                        - name
                                        type: object
                                        properties:
                                          name:
                                            type: string
                                          request:
                                            type: string
                                    limits:
                                      additionalProperties:
                                        minimum: 0
                                        pattern: ^([0-9]{1,19}([.][0-9]{0,9})?|[.][0-9]{1,9})([KMGTP]i|[numkMGTP]|[eE][0-9])?$
                                        x-kubernetes-int-or-string: true
                                      maxProperties: 16
                                      type: object
                                    requests:
                                      additionalProperties:
                                        minimum: 0
                                        pattern: ^([0-9]{1,19}([.][0-9]{0,9})?|[.][0-9]{1,9})([KMGTP]i|[numkMGTP]|[eE][0-9])?$
                                        x-kubernetes-int-or-string: true
                                      maxProperties: 16
                                      type: object
                                restartPolicy:
                                  type: string
                                restartPolicyRules:
                                  maxItems: 64
                                  type: array
                                  items:
                                    required:
                                    - action
                                    type: object
                                    properties:
                                      action:
                                        type: string
                                      exitCodes:
                                        required:
                                        - operator
                                        type: object
                                        properties:
                                          operator:
                                            type: string
                                          values:
                                            maxItems: 256
                                            type: array
                                            items:
                                              type: integer
                                securityContext:
                                  type: object
                                  properties:
                                    allowPrivilegeEscalation:
                                      type: boolean
                                    appArmorProfile:
                                      required:
                                      - type
                                      type: object
                                      properties:
                                        localhostProfile:
                                          type: string
                                        type:
                                          type: string
                                    capabilities:
                                      type: object
                                      properties:
                                        add:
                                          maxItems: 64
                                          type: array
                                          items:
                                            type: string
                                        drop:
                                          maxItems: 64
                                          type: array
                                          items:
                                            type: string
                                    privileged:
                                      type: boolean
                                    procMount:
                                      type: string
                                    readOnlyRootFilesystem:
                                      type: boolean
                                    runAsGroup:
                                      type: integer
                                    runAsNonRoot:
                                      type: boolean
                                    runAsUser:
                                      type: integer
                                    seLinuxOptions:
                                      type: object
                                      properties:
                                        level:
                                          type: string
                                        role:
                                          type: string
                                        type:
                                          type: string
                                        user:
                                          type: string
                                    seccompProfile:
                                      required:
                                      - type
                                      type: object
                                      properties:
                                        localhostProfile:
                                          type: string
                                        type:
                                          type: string
                                    windowsOptions:
                                      type: object
                                      properties:
                                        gmsaCredentialSpec:
                                          type: string
                                        gmsaCredentialSpecName:
                                          type: string
                                        hostProcess:
                                          type: boolean
                                        runAsUserName:
                                          type: string
                                startupProbe:
                                  type: object
                                  properties:
                                    exec:
                                      type: object
                                      properties:
                                        command:
                                          maxItems: 1024
                                          type: array
                                          items:
                                            type: string
                                    failureThreshold:
                                      type: integer
                                    grpc:
                                      required:
                                      - port
                                      type: object
                                      properties:
                                        mode:
                                          type: string
                                        port:
                                          type: integer
                                        service:
                                          type: string
                                    httpGet:
                                      required:
                                      - port
                                      type: object
                                      properties:
                                        host:
                                          type: string
                                        httpHeaders:
                                          maxItems: 64
                                          type: array
                                          items:
                                            required:
                                            - name
                                            - value
                                            type: object
                                            properties:
                                              name:
                                                type: string
                                              value:
                                                type: string
                                        path:
                                          type: string
                                        port:
                                          x-kubernetes-int-or-string: true
                                        protocol:
                                          type: string
                                        scheme:
                                          type: string
                                    initialDelaySeconds:
                                      type: integer
                                    periodSeconds:
                                      type: integer
                                    successThreshold:
                                      type: integer
                                    tcpSocket:
                                      required:
                                      - port
                                      type: object
                                      properties:
                                        host:
                                          type: string
                                        port:
                                          x-kubernetes-int-or-string: true
                                    terminationGracePeriodSeconds:
                                      type: integer
                                    timeoutSeconds:
                                      type: integer
                                stdin:
                                  type: boolean
                                stdinOnce:
                                  type: boolean
                                terminationMessagePath:
                                  type: string
                                terminationMessagePolicy:
                                  type: string
                                tty:
                                  type: boolean
                                volumeDevices:
                                  maxItems: 64
                                  type: array
                                  items:
                                    required:
                                    - devicePath
                                    - name
                                    type: object
                                    properties:
                                      devicePath:
                                        type: string
                                      name:
                                        type: string
                                volumeMounts:
                                  maxItems: 64
                                  type: array
                                  items:
                                    required:
                                    - mountPath
                                    - name
                                    type: object
                                    properties:
                                      bindMountOptions:
                                        maxItems: 64
                                        type: array
                                        items:
                                          type: string
                                      mountPath:
                                        type: string
                                      mountPropagation:
                                        type: string
                                      name:
                                        type: string
                                      readOnly:
                                        type: boolean
                                      recursiveReadOnly:
                                        type: string
                                      subPath:
                                        type: string
                                      subPathExpr:
                                        type: string
                                workingDir:
                                  type: string
                          nodeName:
                            type: string
                          nodeSelector:
                            additionalProperties:
                              type: string
                            maxProperties: 64
                            type: object
                          os:
                            required:
                            - name
                            type: object
                            properties:
                              name:
                                type: string
                          overhead:
                            additionalProperties:
                              minimum: 0
                              pattern: ^([0-9]{1,19}([.][0-9]{0,9})?|[.][0-9]{1,9})([KMGTP]i|[numkMGTP]|[eE][0-9])?$
                              x-kubernetes-int-or-string: true
                            maxProperties: 64
                            type: object
                          preemptionPolicy:
                            type: string
                          priority:
                            type: integer
                          priorityClassName:
                            type: string
                          readinessGates:
                            maxItems: 64
                            type: array
                            items:
                              required:
                              - conditionType
                              type: object
                              properties:
                                conditionType:
                                  type: string
                          resourceClaims:
                            maxItems: 64
                            type: array
                            items:
                              required:
                              - name
                              type: object
                              properties:
                                name:
                                  type: string
                                resourceClaimName:
                                  type: string
                                resourceClaimTemplateName:
                                  type: string
                          resources:
                            type: object
                            properties:
                              claims:
                                maxItems: 64
                                type: array
                                items:
                                  required:
                                  - name
                                  type: object
                                  properties:
                                    name:
                                      type: string
                                    request:
                                      type: string
                              limits:
                                additionalProperties:
                                  minimum: 0
                                  pattern: ^([0-9]{1,19}([.][0-9]{0,9})?|[.][0-9]{1,9})([KMGTP]i|[numkMGTP]|[eE][0-9])?$
                                  x-kubernetes-int-or-string: true
                                maxProperties: 16
                                type: object
                              requests:
                                additionalProperties:
                                  minimum: 0
                                  pattern: ^([0-9]{1,19}([.][0-9]{0,9})?|[.][0-9]{1,9})([KMGTP]i|[numkMGTP]|[eE][0-9])?$
                                  x-kubernetes-int-or-string: true
                                maxProperties: 16
                                type: object
                          restartPolicy:
                            type: string
                          runtimeClassName:
                            type: string
                          schedulerName:
                            type: string
                          schedulingGates:
                            maxItems: 64
                            type: array
                            items:
                              required:
                              - name
                              type: object
                              properties:
                                name:
                                  type: string
                          schedulingGroup:
                            type: object
                            properties:
                              podGroupName:
                                type: string
                          securityContext:
                            type: object
                            properties:
                              appArmorProfile:
                                required:
                                - type
                                type: object
                                properties:
                                  localhostProfile:
                                    type: string
                                  type:
                                    type: string
                              fsGroup:
                                type: integer
                              fsGroupChangePolicy:
                                type: string
                              runAsGroup:
                                type: integer
                              runAsNonRoot:
                                type: boolean
                              runAsUser:
                                type: integer
                              seLinuxChangePolicy:
                                type: string
                              seLinuxOptions:
                                type: object
                                properties:
                                  level:
                                    type: string
                                  role:
                                    type: string
                                  type:
                                    type: string
                                  user:
                                    type: string
                              seccompProfile:
                                required:
                                - type
                                type: object
                                properties:
                                  localhostProfile:
                                    type: string
                                  type:
                                    type: string
                              supplementalGroups:
                                maxItems: 64
                                type: array
                                items:
                                  type: integer
                              supplementalGroupsPolicy:
                                type: string
                              sysctls:
                                maxItems: 64
                                type: array
                                items:
                                  required:
                                  - name
                                  - value
                                  type: object
                                  properties:
                                    name:
                                      type: string
                                    value:
                                      type: string
                              windowsOptions:
                                type: object
                                properties:
                                  gmsaCredentialSpec:
                                    type: string
                                  gmsaCredentialSpecName:
                                    type: string
                                  hostProcess:
                                    type: boolean
                                  runAsUserName:
                                    type: string
                          serviceAccount:
                            type: string
                          serviceAccountName:
                            type: string
                          setHostnameAsFQDN:
                            type: boolean
                          shareProcessNamespace:
                            type: boolean
                          subdomain:
                            type: string
                          terminationGracePeriodSeconds:
                            type: integer
                          tolerations:
                            maxItems: 64
                            type: array
                            items:
                              type: object
                              properties:
                                effect:
                                  type: string
                                key:
                                  type: string
                                operator:
                                  type: string
                                tolerationSeconds:
                                  type: integer
                                value:
                                  type: string
                          topologySpreadConstraints:
                            maxItems: 64
                            type: array
                            items:
                              required:
                              - maxSkew
                              - topologyKey
                              - whenUnsatisfiable
                              type: object
                              properties:
                                labelSelector:
                                  type: object
                                  properties:
                                    matchExpressions:
                                      maxItems: 64
                                      type: array
                                      items:
                                        required:
                                        - key
                                        - operator
                                        type: object
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            maxItems: 256
                                            type: array
                                            items:
                                              type: string
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      maxProperties: 64
                                      type: object
                                matchLabelKeys:
                                  maxItems: 64
                                  type: array
                                  items:
                                    type: string
                                maxSkew:
                                  type: integer
                                minDomains:
                                  type: integer
                                nodeAffinityPolicy:
                                  type: string
                                nodeTaintsPolicy:
                                  type: string
                                topologyKey:
                                  type: string
                                whenUnsatisfiable:
                                  type: string
                          volumes:
                            maxItems: 64
                            type: array
                            items:
                              required:
                              - name
                              type: object
                              properties:
                                awsElasticBlockStore:
                                  required:
                                  - volumeID
                                  type: object
                                  properties:
                                    fsType:
                                      type: string
                                    partition:
                                      type: integer
                                    readOnly:
                                      type: boolean
                                    volumeID:
                                      type: string
                                azureDisk:
                                  required:
                                  - diskName
                                  - diskURI
                                  type: object
                                  properties:
                                    cachingMode:
                                      type: string
                                    diskName:
                                      type: string
                                    diskURI:
                                      type: string
                                    fsType:
                                      type: string
                                    kind:
                                      type: string
                                    readOnly:
                                      type: boolean
                                azureFile:
                                  required:
                                  - secretName
                                  - shareName
                                  type: object
                                  properties:
                                    readOnly:
                                      type: boolean
                                    secretName:
                                      type: string
                                    shareName:
                                      type: string
                                cephfs:
                                  required:
                                  - monitors
                                  type: object
                                  properties:
                                    monitors:
                                      maxItems: 64
                                      type: array
                                      items:
                                        type: string
                                    path:
                                      type: string
                                    readOnly:
                                      type: boolean
                                    secretFile:
                                      type: string
                                    secretRef:
                                      type: object
                                      properties:
                                        name:
                                          type: string
                                    user:
                                      type: string
                                cinder:
                                  required:
                                  - volumeID
                                  type: object
                                  properties:
                                    fsType:
                                      type: string
                                    readOnly:
                                      type: boolean
                                    secretRef:
                                      type: object
                                      properties:
                                        name:
                                          type: string
                                    volumeID:
                                      type: string
                                configMap:
                                  type: object
                                  properties:
                                    defaultMode:
                                      type: integer
                                    defaultUser:
                                      type: integer
                                    items:
                                      maxItems: 64
                                      type: array
                                      items:
                                        required:
                                        - key
                                        - path
                                        type: object
                                        properties:
                                          key:
                                            type: string
                                          mode:
                                            type: integer
                                          path:
                                            type: string
                                          user:
                                            type: integer
                                    name:
                                      type: string
                                    optional:
                                      type: boolean
                                csi:
                                  required:
                                  - driver
                                  type: object
                                  properties:
                                    driver:
                                      type: string
                                    fsType:
                                      type: string
                                    nodePublishSecretRef:
                                      type: object
                                      properties:
                                        name:
                                          type: string
                                    readOnly:
                                      type: boolean
                                    volumeAttributes:
                                      additionalProperties:
                                        type: string
                                      maxProperties: 64
                                      type: object
                                downwardAPI:
                                  type: object
                                  properties:
                                    defaultMode:
                                      type: integer
                                    defaultUser:
                                      type: integer
                                    items:
                                      maxItems: 64
                                      type: array
                                      items:
                                        required:
                                        - path
                                        type: object
                                        properties:
                                          fieldRef:
                                            required:
                                            - fieldPath
                                            type: object
                                            properties:
                                              apiVersion:
                                                type: string
                                              fieldPath:
                                                type: string
                                          mode:
                                            type: integer
                                          path:
                                            type: string
                                          resourceFieldRef:
                                            required:
                                            - resource
                                            type: object
                                            properties:
                                              containerName:
                                                type: string
                                              divisor:
                                                minimum: 0
                                                pattern: ^([0-9]{1,19}([.][0-9]{0,9})?|[.][0-9]{1,9})([KMGTP]i|[numkMGTP]|[eE][0-9])?$
                                                x-kubernetes-int-or-string: true
                                              resource:
                                                type: string
                                          user:
                                            type: integer
                                emptyDir:
                                  type: object
                                  properties:
                                    medium:
                                      type: string
                                    mode:
                                      type: integer
                                    sizeLimit:
                                      minimum: 0
                                      pattern: ^([0-9]{1,19}([.][0-9]{0,9})?|[.][0-9]{1,9})([KMGTP]i|[numkMGTP]|[eE][0-9])?$
                                      x-kubernetes-int-or-string: true
                                ephemeral:
                                  type: object
                                  properties:
                                    volumeClaimTemplate:
                                      required:
                                      - spec
                                      type: object
                                      properties:
                                        metadata:
                                          type: object
                                          properties:
                                            annotations:
                                              additionalProperties:
                                                type: string
                                              maxProperties: 256
                                              type: object
                                            labels:
                                              additionalProperties:
                                                type: string
                                              maxProperties: 256
                                              type: object
                                        spec:
                                          type: object
                                          properties:
                                            accessModes:
                                              maxItems: 64
                                              type: array
                                              items:
                                                type: string
                                            dataSource:
                                              required:
                                              - kind
                                              - name
                                              type: object
                                              properties:
                                                apiGroup:
                                                  type: string
                                                kind:
                                                  type: string
                                                name:
                                                  type: string
                                            dataSourceRef:
                                              required:
                                              - kind
                                              - name
                                              type: object
                                              properties:
                                                apiGroup:
                                                  type: string
                                                kind:
                                                  type: string
                                                name:
                                                  type: string
                                                namespace:
                                                  type: string
                                            resources:
                                              type: object
                                              properties:
                                                limits:
                                                  additionalProperties:
                                                    minimum: 0
                                                    pattern: ^([0-9]{1,19}([.][0-9]{0,9})?|[.][0-9]{1,9})([KMGTP]i|[numkMGTP]|[eE][0-9])?$
                                                    x-kubernetes-int-or-string: true
                                                  maxProperties: 16
                                                  type: object
                                                requests:
                                                  additionalProperties:
                                                    minimum: 0
                                                    pattern: ^([0-9]{1,19}([.][0-9]{0,9})?|[.][0-9]{1,9})([KMGTP]i|[numkMGTP]|[eE][0-9])?$
                                                    x-kubernetes-int-or-string: true
                                                  maxProperties: 16
                                                  type: object
                                            selector:
                                              type: object
                                              properties:
                                                matchExpressions:
                                                  maxItems: 64
                                                  type: array
                                                  items:
                                                    required:
                                                    - key
                                                    - operator
                                                    type: object
                                                    properties:
                                                      key:
                                                        type: string
                                                      operator:
                                                        type: string
                                                      values:
                                                        maxItems: 256
                                                        type: array
                                                        items:
                                                          type: string
                                                matchLabels:
                                                  additionalProperties:
                                                    type: string
                                                  maxProperties: 64
                                                  type: object
                                            storageClassName:
                                              type: string
                                            volumeAttributesClassName:
                                              type: string
                                            volumeMode:
                                              type: string
                                            volumeName:
                                              type: string
                                fc:
                                  type: object
                                  properties:
                                    fsType:
                                      type: string
                                    lun:
                                      type: integer
                                    readOnly:
                                      type: boolean
                                    targetWWNs:
                                      maxItems: 64
                                      type: array
                                      items:
                                        type: string
                                    wwids:
                                      maxItems: 64
                                      type: array
                                      items:
                                        type: string
                                flexVolume:
                                  required:
                                  - driver
                                  type: object
                                  properties:
                                    driver:
                                      type: string
                                    fsType:
                                      type: string
                                    options:
                                      additionalProperties:
                                        type: string
                                      maxProperties: 64
                                      type: object
                                    readOnly:
                                      type: boolean
                                    secretRef:
                                      type: object
                                      properties:
                                        name:
                                          type: string
                                flocker:
                                  type: object
                                  properties:
                                    datasetName:
                                      type: string
                                    datasetUUID:
                                      type: string
                                gcePersistentDisk:
                                  required:
                                  - pdName
                                  type: object
                                  properties:
                                    fsType:
                                      type: string
                                    partition:
                                      type: integer
                                    pdName:
                                      type: string
                                    readOnly:
                                      type: boolean
                                gitRepo:
                                  required:
                                  - repository
                                  type: object
                                  properties:
                                    directory:
                                      type: string
                                    repository:
                                      type: string
                                    revision:
                                      type: string
                                glusterfs:
                                  required:
                                  - endpoints
                                  - path
                                  type: object
                                  properties:
                                    endpoints:
                                      type: string
                                    path:
                                      type: string
                                    readOnly:
                                      type: boolean
                                hostPath:
                                  required:
                                  - path
                                  type: object
                                  properties:
                                    path:
                                      type: string
                                    type:
                                      type: string
                                image:
                                  type: object
                                  properties:
                                    pullPolicy:
                                      type: string
                                    reference:
                                      type: string
                                iscsi:
                                  required:
                                  - iqn
                                  - lun
                                  - targetPortal
                                  type: object
                                  properties:
                                    chapAuthDiscovery:
                                      type: boolean
                                    chapAuthSession:
                                      type: boolean
                                    fsType:
                                      type: string
                                    initiatorName:
                                      type: string
                                    iqn:
                                      type: string
                                    iscsiInterface:
                                      type: string
                                    lun:
                                      type: integer
                                    portals:
                                      maxItems: 64
                                      type: array
                                      items:
                                        type: string
                                    readOnly:
                                      type: boolean
                                    secretRef:
                                      type: object
                                      properties:
                                        name:
                                          type: string
                                    targetPortal:
                                      type: string
                                name:
                                  type: string
                                nfs:
                                  required:
                                  - path
                                  - server
                                  type: object
                                  properties:
                                    path:
                                      type: string
                                    readOnly:
                                      type: boolean
                                    server:
                                      type: string
                                persistentVolumeClaim:
                                  required:
                                  - claimName
                                  type: object
                                  properties:
                                    claimName:
                                      type: string
                                    readOnly:
                                      type: boolean
                                photonPersistentDisk:
                                  required:
                                  - pdID
                                  type: object
                                  properties:
                                    fsType:
                                      type: string
                                    pdID:
                                      type: string
                                portworxVolume:
                                  required:
                                  - volumeID
                                  type: object
                                  properties:
                                    fsType:
                                      type: string
                                    readOnly:
                                      type: boolean
                                    volumeID:
                                      type: string
                                projected:
                                  type: object
                                  properties:
                                    defaultMode:
                                      type: integer
                                    defaultUser:
                                      type: integer
                                    sources:
                                      maxItems: 64
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          clusterTrustBundle:
                                            required:
                                            - path
                                            type: object
                                            properties:
                                              labelSelector:
                                                type: object
                                                properties:
                                                  matchExpressions:
                                                    maxItems: 64
                                                    type: array
                                                    items:
                                                      required:
                                                      - key
                                                      - operator
                                                      type: object
                                                      properties:
                                                        key:
                                                          type: string
                                                        operator:
                                                          type: string
                                                        values:
                                                          maxItems: 256
                                                          type: array
                                                          items:
                                                            type: string
                                                  matchLabels:
                                                    additionalProperties:
                                                      type: string
                                                    maxProperties: 64
                                                    type: object
                                              name:
                                                type: string
                                              optional:
                                                type: boolean
                                              path:
                                                type: string
                                              signerName:
                                                type: string
                                              user:
                                                type: integer
                                          configMap:
                                            type: object
                                            properties:
                                              items:
                                                maxItems: 64
                                                type: array
                                                items:
                                                  required:
                                                  - key
                                                  - path
                                                  type: object
                                                  properties:
                                                    key:
                                                      type: string
                                                    mode:
                                                      type: integer
                                                    path:
                                                      type: string
                                                    user:
                                                      type: integer
                                              name:
                                                type: string
                                              optional:
                                                type: boolean
                                          downwardAPI:
                                            type: object
                                            properties:
                                              items:
                                                maxItems: 64
                                                type: array
                                                items:
                                                  required:
                                                  - path
                                                  type: object
                                                  properties:
                                                    fieldRef:
                                                      required:
                                                      - fieldPath
                                                      type: object
                                                      properties:
                                                        apiVersion:
                                                          type: string
                                                        fieldPath:
                                                          type: string
                                                    mode:
                                                      type: integer
                                                    path:
                                                      type: string
                                                    resourceFieldRef:
                                                      required:
                                                      - resource
                                                      type: object
                                                      properties:
                                                        containerName:
                                                          type: string
                                                        divisor:
                                                          minimum: 0
                                                          pattern: ^([0-9]{1,19}([.][0-9]{0,9})?|[.][0-9]{1,9})([KMGTP]i|[numkMGTP]|[eE][0-9])?$
                                                          x-kubernetes-int-or-string: true
                                                        resource:
                                                          type: string
                                                    user:
                                                      type: integer
                                          podCertificate:
                                            required:
                                            - keyType
                                            - signerName
                                            type: object
                                            properties:
                                              certificateChainPath:
                                                type: string
                                              credentialBundlePath:
                                                type: string
                                              keyPath:
                                                type: string
                                              keyType:
                                                type: string
                                              maxExpirationSeconds:
                                                type: integer
                                              signerName:
                                                type: string
                                              user:
                                                type: integer
                                              userAnnotations:
                                                additionalProperties:
                                                  type: string
                                                maxProperties: 64
                                                type: object
                                          secret:
                                            type: object
                                            properties:
                                              items:
                                                maxItems: 64
                                                type: array
                                                items:
                                                  required:
                                                  - key
                                                  - path
                                                  type: object
                                                  properties:
                                                    key:
                                                      type: string
                                                    mode:
                                                      type: integer
                                                    path:
                                                      type: string
                                                    user:
                                                      type: integer
                                              name:
                                                type: string
                                              optional:
                                                type: boolean
                                          serviceAccountToken:
                                            required:
                                            - path
                                            type: object
                                            properties:
                                              audience:
                                                type: string
                                              expirationSeconds:
                                                type: integer
                                              path:
                                                type: string
                                              user:
                                                type: integer
                                quobyte:
                                  required:
                                  - registry
                                  - volume
                                  type: object
                                  properties:
                                    group:
                                      type: string
                                    readOnly:
                                      type: boolean
                                    registry:
                                      type: string
                                    tenant:
                                      type: string
                                    user:
                                      type: string
                                    volume:
                                      type: string
                                rbd:
                                  required:
                                  - image
                                  - monitors
                                  type: object
                                  properties:
                                    fsType:
                                      type: string
                                    image:
                                      type: string
                                    keyring:
                                      type: string
                                    monitors:
                                      maxItems: 64
                                      type: array
                                      items:
                                        type: string
                                    pool:
                                      type: string
                                    readOnly:
                                      type: boolean
                                    secretRef:
                                      type: object
                                      properties:
                                        name:
                                          type: string
                                    user:
                                      type: string
                                scaleIO:
                                  required:
                                  - gateway
                                  - secretRef
                                  - system
                                  type: object
                                  properties:
                                    fsType:
                                      type: string
                                    gateway:
                                      type: string
                                    protectionDomain:
                                      type: string
                                    readOnly:
                                      type: boolean
                                    secretRef:
                                      type: object
                                      properties:
                                        name:
                                          type: string
                                    sslEnabled:
                                      type: boolean
                                    storageMode:
                                      type: string
                                    storagePool:
                                      type: string
                                    system:
                                      type: string
                                    volumeName:
                                      type: string
                                secret:
                                  type: object
                                  properties:
                                    defaultMode:
                                      type: integer
                                    defaultUser:
                                      type: integer
                                    items:
                                      maxItems: 64
                                      type: array
                                      items:
                                        required:
                                        - key
                                        - path
                                        type: object
                                        properties:
                                          key:
                                            type: string
                                          mode:
                                            type: integer
                                          path:
                                            type: string
                                          user:
                                            type: integer
                                    optional:
                                      type: boolean
                                    secretName:
                                      type: string
                                storageos:
                                  type: object
                                  properties:
                                    fsType:
                                      type: string
                                    readOnly:
                                      type: boolean
                                    secretRef:
                                      type: object
                                      properties:
                                        name:
                                          type: string
                                    volumeName:
                                      type: string
                                    volumeNamespace:
                                      type: string
                                vsphereVolume:
                                  required:
                                  - volumePath
                                  type: object
                                  properties:
                                    fsType:
                                      type: string
                                    storagePolicyID:
                                      type: string
                                    storagePolicyName:
                                      type: string
                                    volumePath:
                                      type: string
                  images:
                    maxItems: 256
                    type: array
                    description: The images that a job may choose with YARN_CONTAINER_RUNTIME_DOCKER_IMAGE. A `*` stands for
                      any text.
                    items:
                      maxLength: 512
                      type: string
                      x-kubernetes-validations:
                      - message: must be an image reference with no white space, such as busybox:1.37
                        rule: self.matches('^[!-~]+$')
              localDirSize:
                maxLength: 32
                x-kubernetes-int-or-string: true
                x-kubernetes-validations:
                - message: must be at least 1Mi and have a unit, such as 512Mi or 2Gi (to Kubernetes, 512m is half a byte)
                  rule: type(self) == string && self.matches('^[0-9]{1,7}([.][0-9]{1,6})?(Ki|Mi|Gi|Ti|k|M|G|T)$') && quantity(self).compareTo(quantity('1Mi'))
                    >= 0
                description: The disk for a Hadoop container's files, logs and LOCAL_DIRS. Past it, it ends as -109. Inherited;
                  else any.
              resourceProfiles:
                additionalProperties:
                  required:
                  - memory
                  type: object
                  properties:
                    memory:
                      description: 'Memory, such as 512Mi: both the request and the limit. Rounded up to a whole Mi.'
                      maxLength: 32
                      x-kubernetes-int-or-string: true
                      x-kubernetes-validations:
                      - message: must be at least 1Mi and have a unit, such as 512Mi or 2Gi (to Kubernetes, 512m is half a
                          byte)
                        rule: type(self) == string && self.matches('^[0-9]{1,7}([.][0-9]{1,6})?(Ki|Mi|Gi|Ti|k|M|G|T)$') &&
                          quantity(self).compareTo(quantity('1Mi')) >= 0
                    vcores:
                      default: 1
                      description: 'Virtual cores: a CPU request, with no CPU limit.'
                      type: integer
                      x-kubernetes-validations:
                      - message: must be a whole number from 1 to 1000000
                        rule: self >= 1 && self <= 1000000
                    extended:
                      additionalProperties:
                        type: integer
                        x-kubernetes-validations:
                        - message: must be a whole number from 1 to 1000000
                          rule: self >= 1 && self <= 1000000
                      maxProperties: 16
                      type: object
                      x-kubernetes-validations:
                      - message: names need a domain, as nvidia.com/gpu has
                        rule: self.all(name, name.contains('/'))
                      description: Extended resources by name, such as nvidia.com/gpu.
                maxProperties: 64
                type: object
                description: Sizes by name, which Hadoop's masters may ask by. `minimum` and `maximum` are added. Inherited,
                  as a whole.
              warmPods:
                required:
                - count
                - resources
                type: object
                description: Blank pods, as `submissions` describes them, in which Hadoop's containers start at once. For
                  a leaf.
                properties:
                  count:
                    description: How many to keep ready, as far as the queue and the cluster have room to spare.
                    type: integer
                    x-kubernetes-validations:
                    - message: must be a whole number from 0 to 1000
                      rule: self >= 0 && self <= 1000
                  resources:
                    required:
                    - memory
                    type: object
                    description: Their size. A smaller container gets one too, shrunk in place.
                    properties:
                      memory:
                        description: 'Memory, such as 512Mi: both the request and the limit. Rounded up to a whole Mi.'
                        maxLength: 32
                        x-kubernetes-int-or-string: true
                        x-kubernetes-validations:
                        - message: must be at least 1Mi and have a unit, such as 512Mi or 2Gi (to Kubernetes, 512m is half
                            a byte)
                          rule: type(self) == string && self.matches('^[0-9]{1,7}([.][0-9]{1,6})?(Ki|Mi|Gi|Ti|k|M|G|T)$')
                            && quantity(self).compareTo(quantity('1Mi')) >= 0
                      vcores:
                        default: 1
                        description: 'Virtual cores: a CPU request, with no CPU limit.'
                        type: integer
                        x-kubernetes-validations:
                        - message: must be a whole number from 1 to 1000000
                          rule: self >= 1 && self <= 1000000
                      extended:
                        additionalProperties:
                          type: integer
                          x-kubernetes-validations:
                          - message: must be a whole number from 1 to 1000000
                            rule: self >= 1 && self <= 1000000
                        maxProperties: 16
                        type: object
                        x-kubernetes-validations:
                        - message: names need a domain, as nvidia.com/gpu has
                          rule: self.all(name, name.contains('/'))
                        description: Extended resources by name, such as nvidia.com/gpu.
            default: {}
          status:
            description: The use of the queue and all below it. A queue that has never been in force has only conditions.
            required:
            - observedGeneration
            type: object
            properties:
              path:
                type: string
                description: Its path in YARN.
              state:
                enum:
                - RUNNING
                - DRAINING
                - STOPPED
                type: string
                description: DRAINING if it takes no new applications but still has some.
              guarantee:
                required:
                - memory
                - vcores
                type: object
                description: The guarantee in force, given the cluster's capacity.
                properties:
                  memory:
                    description: Memory, in Mi.
                    type: string
                  vcores:
                    description: Virtual cores.
                    type: integer
                  extended:
                    additionalProperties:
                      type: integer
                    type: object
                    description: Extended resources by name.
              maximum:
                required:
                - memory
                - vcores
                type: object
                description: The maximum in force.
                properties:
                  memory:
                    description: Memory, in Mi.
                    type: string
                  vcores:
                    description: Virtual cores.
                    type: integer
                  extended:
                    additionalProperties:
                      type: integer
                    type: object
                    description: Extended resources by name.
              used:
                required:
                - memory
                - vcores
                type: object
                description: What its containers hold.
                properties:
                  memory:
                    description: Memory, in Mi.
                    type: string
                  vcores:
                    description: Virtual cores.
                    type: integer
                  extended:
                    additionalProperties:
                      type: integer
                    type: object
                    description: Extended resources by name.
              usedByMasters:
                required:
                - memory
                - vcores
                type: object
                description: What its masters hold.
                properties:
                  memory:
                    description: Memory, in Mi.
                    type: string
                  vcores:
                    description: Virtual cores.
                    type: integer
                  extended:
                    additionalProperties:
                      type: integer
                    type: object
                    description: Extended resources by name.
              pending:
                required:
                - memory
                - vcores
                type: object
                description: What has been asked for and waits for room.
                properties:
                  memory:
                    description: Memory, in Mi.
                    type: string
                  vcores:
                    description: Virtual cores.
                    type: integer
                  extended:
                    additionalProperties:
                      type: integer
                    type: object
                    description: Extended resources by name.
              pendingContainers:
                type: integer
                description: In how many containers.
              waiting:
                type: array
                description: The five commonest reasons why they wait.
                items:
                  required:
                  - reason
                  - containers
                  type: object
                  properties:
                    reason:
                      description: Why.
                      type: string
                    containers:
                      description: How many.
                      type: integer
              applications:
                required:
                - running
                - accepted
                type: object
                description: Its live applications.
                properties:
                  running:
                    description: RUNNING.
                    type: integer
                  accepted:
                    description: 'ACCEPTED: waiting for their turn, or for their master.'
                    type: integer
              warmPods:
                required:
                - ready
                - starting
                type: object
                description: Its own warm pods. They are not in `used`.
                properties:
                  ready:
                    description: Those that wait for a container.
                    type: integer
                  starting:
                    description: Those on their way.
                    type: integer
                  message:
                    type: string
                    description: Why there are fewer than the spec asks for.
              inForce:
                type: object
                x-kubernetes-preserve-unknown-fields: true
                description: The last spec that was good.
              observedGeneration:
                description: The generation of the spec that this status answers.
                type: integer
              conditions:
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
                description: Ready, which is false while its spec is not in force or its deletion waits. The reason and message
                  say why.
                items:
                  required:
                  - type
                  - status
                  - reason
                  - lastTransitionTime
                  type: object
                  properties:
                    type:
                      description: What the condition is about.
                      type: string
                    status:
                      description: Whether it holds.
                      enum:
                      - 'True'
                      - 'False'
                      type: string
                    reason:
                      description: The state behind it, in one word.
                      type: string
                    message:
                      type: string
                      description: The cause and the way out, if there is a fault.
                    lastTransitionTime:
                      description: When `status` last changed.
                      format: date-time
                      type: string
        x-kubernetes-validations:
        - rule: self.metadata.name != 'root' || !has(self.spec.parent)
          message: cannot be set on root, which is the whole cluster
          fieldPath: .spec.parent
        - rule: self.metadata.name != 'root' || !has(self.spec.yarnName)
          message: cannot be set on root, which is the whole cluster
          fieldPath: .spec.yarnName
        - rule: self.metadata.name != 'root' || !has(self.spec.guarantee)
          message: cannot be set on root, which is the whole cluster
          fieldPath: .spec.guarantee
        - rule: self.metadata.name != 'root' || !has(self.spec.maximum)
          message: cannot be set on root, which is the whole cluster
          fieldPath: .spec.maximum
        - rule: self.metadata.name == 'root' || !has(self.spec.mappings)
          message: is for the whole cluster; set it on the YarnQueue named root
          fieldPath: .spec.mappings
        - rule: self.metadata.name == 'root' || !has(self.spec.mappingsOverride)
          message: is for the whole cluster; set it on the YarnQueue named root
          fieldPath: .spec.mappingsOverride
