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
    - name: Used-Memory
      type: string
      jsonPath: .status.used.memory
    - name: Max-Memory
      type: string
      jsonPath: .status.maximum.memory
    - name: Used-Vcores
      type: integer
      jsonPath: .status.used.vcores
    - name: Max-Vcores
      type: integer
      jsonPath: .status.maximum.vcores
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
            description: A queue's limits. Every field may change; containers that run are not touched.
            type: object
            properties:
              maximum:
                type: object
                x-kubernetes-validations:
                - message: 'needs either percent or resources, such as {percent: 50} or {memory: 64Gi, vcores: 32}'
                  rule: has(self.percent) != (has(self.memory) || has(self.vcores) || has(self.extended))
                description: The most that its containers may hold together. Unset, the whole cluster.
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
                    description: A share of the cluster's capacity.
              maxContainer:
                type: object
                description: The largest container. The operator's own limit holds as well.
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
                default: 10
                description: The share of the maximum that masters may hold. One master is always let through.
                type: number
                x-kubernetes-validations:
                - message: must be above 0 and below 100, to leave room for workers
                  rule: self > 0.0 && self < 100.0
              namespaces:
                maxItems: 1024
                type: array
                description: The namespaces that may submit. Unset, every one that the operator serves.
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
                description: The image of containers for which neither they nor their application name one.
              allow:
                type: object
                description: What pod templates may use besides the allow-list. Unset, nothing.
                properties:
                  hostAccess:
                    default: false
                    description: Host namespaces, host ports, and hostPath, nfs and inline csi volumes.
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
                description: What applications that are submitted over Hadoop RPC get, since they cannot say it themselves.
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
                description: Sizes by name, which Hadoop's masters may ask by. `minimum` and `maximum` are added.
            default: {}
          status:
            description: The queue's use.
            required:
            - maximum
            - used
            - usedByMasters
            - observedGeneration
            type: object
            properties:
              maximum:
                required:
                - memory
                - vcores
                type: object
                description: The maximum in force, given the cluster's capacity.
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
              observedGeneration:
                description: The generation of the spec that this status answers.
                type: integer
