# Written by `make generate`; change the models instead.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: yarnapplications.kubeyarn.io
spec:
  group: kubeyarn.io
  scope: Namespaced
  names:
    kind: YarnApplication
    plural: yarnapplications
    singular: yarnapplication
    shortNames:
    - yapp
    categories:
    - yarn
  versions:
  - name: v1alpha1
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - name: Id
      type: string
      jsonPath: .status.applicationId
    - name: Queue
      type: string
      jsonPath: .status.queue
    - name: State
      type: string
      jsonPath: .status.state
    - name: Final
      type: string
      jsonPath: .status.finalStatus
    - name: Attempt
      type: integer
      jsonPath: .status.attempt
      priority: 1
    - name: Pending
      type: integer
      jsonPath: .status.containers.pending
    - name: Running
      type: integer
      jsonPath: .status.containers.running
    - name: Diagnostics
      type: string
      jsonPath: .status.diagnostics
      priority: 1
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
    selectableFields:
    - jsonPath: .spec.queue
    - jsonPath: .status.queue
    - jsonPath: .status.state
    - jsonPath: .status.applicationId
    - jsonPath: .status.retired
    schema:
      openAPIV3Schema:
        type: object
        description: 'An application: containers that run in a queue, and a master that asks for them.'
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: What to run. Needs exactly one of `groups`, `master` and `unmanaged`.
            type: object
            x-kubernetes-validations:
            - message: 'needs exactly one of groups, master and unmanaged: true; keep one of them'
              rule: '[has(self.groups), has(self.master), self.unmanaged].filter(mode, mode).size() == 1'
            - fieldPath: .groups
              message: groups cannot be added, removed or renamed; change a count, or delete the application and apply it
                again
              rule: has(self.groups) == has(oldSelf.groups) && (!has(self.groups) || size(self.groups) == size(oldSelf.groups)
                && self.groups.all(new, oldSelf.groups.exists(old, old.name == new.name)))
            - fieldPath: .kill
              message: cannot be taken back; delete the application and apply it again
              rule: self.kill || !oldSelf.kill
            - fieldPath: .finish
              message: is final once set; delete the application and apply it again
              rule: '!has(oldSelf.finish) || (has(self.finish) ? has(oldSelf.finish) && self.finish == oldSelf.finish : !has(oldSelf.finish))'
            - fieldPath: .finish
              message: is for a master to set; groups have none
              rule: '!has(self.groups) || !has(self.finish)'
            - fieldPath: .report
              message: is for a master to set; groups have none
              rule: '!has(self.groups) || !has(self.report)'
            - fieldPath: .protocol
              message: Hadoop needs a master, which reports and finishes over RPC; remove groups, report and finish
              rule: self.protocol != 'Hadoop' || !has(self.groups) && !has(self.finish) && !has(self.report)
            - fieldPath: .master.command
              message: must name a program, such as [sh, -c, "echo hello"]
              rule: self.protocol == 'Hadoop' || !has(self.master) || has(self.master.command)
            - fieldPath: .maxAttempts
              message: 'needs a master: only a master is retried'
              rule: has(self.master) || !has(self.maxAttempts)
            - fieldPath: .attemptFailuresValidityInterval
              message: 'needs a master: only a master is retried'
              rule: has(self.master) || !has(self.attemptFailuresValidityInterval)
            - fieldPath: .keepContainersAcrossAttempts
              message: 'needs a master: only a master is retried'
              rule: has(self.master) || self.protocol == 'Hadoop' || !has(self.keepContainersAcrossAttempts)
            - fieldPath: .nodeLabel
              message: cannot be changed; delete the application and apply it again
              rule: 'has(self.nodeLabel) ? has(oldSelf.nodeLabel) && self.nodeLabel == oldSelf.nodeLabel : !has(oldSelf.nodeLabel)'
            - fieldPath: .image
              message: cannot be changed; delete the application and apply it again
              rule: 'has(self.image) ? has(oldSelf.image) && self.image == oldSelf.image : !has(oldSelf.image)'
            - fieldPath: .podTemplate
              message: cannot be changed; delete the application and apply it again
              rule: 'has(self.podTemplate) ? has(oldSelf.podTemplate) && self.podTemplate == oldSelf.podTemplate : !has(oldSelf.podTemplate)'
            - fieldPath: .master
              message: cannot be changed; delete the application and apply it again
              rule: 'has(self.master) ? has(oldSelf.master) && self.master == oldSelf.master : !has(oldSelf.master)'
            - fieldPath: .unmanaged
              message: cannot be changed; delete the application and apply it again
              rule: 'has(self.unmanaged) ? has(oldSelf.unmanaged) && self.unmanaged == oldSelf.unmanaged : !has(oldSelf.unmanaged)'
            - fieldPath: .protocol
              message: cannot be changed; delete the application and apply it again
              rule: 'has(self.protocol) ? has(oldSelf.protocol) && self.protocol == oldSelf.protocol : !has(oldSelf.protocol)'
            - fieldPath: .maxAttempts
              message: cannot be changed; delete the application and apply it again
              rule: 'has(self.maxAttempts) ? has(oldSelf.maxAttempts) && self.maxAttempts == oldSelf.maxAttempts : !has(oldSelf.maxAttempts)'
            - fieldPath: .attemptFailuresValidityInterval
              message: cannot be changed; delete the application and apply it again
              rule: 'has(self.attemptFailuresValidityInterval) ? has(oldSelf.attemptFailuresValidityInterval) && self.attemptFailuresValidityInterval
                == oldSelf.attemptFailuresValidityInterval : !has(oldSelf.attemptFailuresValidityInterval)'
            - fieldPath: .keepContainersAcrossAttempts
              message: cannot be changed; delete the application and apply it again
              rule: 'has(self.keepContainersAcrossAttempts) ? has(oldSelf.keepContainersAcrossAttempts) && self.keepContainersAcrossAttempts
                == oldSelf.keepContainersAcrossAttempts : !has(oldSelf.keepContainersAcrossAttempts)'
            - fieldPath: .applicationName
              message: cannot be changed; delete the application and apply it again
              rule: 'has(self.applicationName) ? has(oldSelf.applicationName) && self.applicationName == oldSelf.applicationName
                : !has(oldSelf.applicationName)'
            - fieldPath: .userName
              message: cannot be changed; delete the application and apply it again
              rule: 'has(self.userName) ? has(oldSelf.userName) && self.userName == oldSelf.userName : !has(oldSelf.userName)'
            - fieldPath: .acls
              message: cannot be changed; delete the application and apply it again
              rule: 'has(self.acls) ? has(oldSelf.acls) && self.acls == oldSelf.acls : !has(oldSelf.acls)'
            - fieldPath: .applicationType
              message: cannot be changed; delete the application and apply it again
              rule: 'has(self.applicationType) ? has(oldSelf.applicationType) && self.applicationType == oldSelf.applicationType
                : !has(oldSelf.applicationType)'
            - fieldPath: .tags
              message: cannot be changed; delete the application and apply it again
              rule: 'has(self.tags) ? has(oldSelf.tags) && self.tags == oldSelf.tags : !has(oldSelf.tags)'
            properties:
              queue:
                default: default
                description: The YarnQueue to run in, a leaf. Changing it moves the application, with its containers.
                maxLength: 253
                type: string
                x-kubernetes-validations:
                - message: 'must be the name of a Kubernetes object: lower-case letters, digits, ''-'' and ''.'''
                  rule: self.matches('^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$')
              nodeLabel:
                maxLength: 63
                type: string
                x-kubernetes-validations:
                - message: 'must be the value of a Kubernetes label: letters, digits, ''-'', ''_'' and ''.'''
                  rule: self == '' || self.matches('^[A-Za-z0-9]([-_.A-Za-z0-9]{0,61}[A-Za-z0-9])?$')
                description: The node label of containers that name none. Unset, the queue's default.
              image:
                maxLength: 512
                type: string
                x-kubernetes-validations:
                - message: must be an image reference with no white space, such as busybox:1.37
                  rule: self.matches('^[!-~]+$')
                description: The image of all its containers that name none. Unset, the queue's.
              podTemplate:
                type: object
                description: 'Additions to every pod: volumes, tolerations, sidecars. Checked against an allow-list and the
                  queue''s leave.'
                properties:
                  metadata:
                    nullable: true
                    type: object
                    properties:
                      annotations:
                        additionalProperties:
                          type: string
                        maxProperties: 256
                        nullable: true
                        type: object
                      labels:
                        additionalProperties:
                          type: string
                        maxProperties: 256
                        nullable: true
                        type: object
                      creationTimestamp:
                        maxLength: 253
                        nullable: true
                        type: string
                      generateName:
                        maxLength: 253
                        nullable: true
                        type: string
                      name:
                        maxLength: 253
                        nullable: true
                        type: string
                      namespace:
                        maxLength: 253
                        nullable: true
                        type: string
                  spec:
                    nullable: true
                    type: object
                    properties:
                      activeDeadlineSeconds:
                        nullable: true
                        type: integer
                      affinity:
                        nullable: true
                        type: object
                        properties:
                          nodeAffinity:
                            nullable: true
                            type: object
                            properties:
                              preferredDuringSchedulingIgnoredDuringExecution:
                                maxItems: 64
                                nullable: true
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
                                          nullable: true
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
                                                nullable: true
                                                type: array
                                                items:
                                                  type: string
                                        matchFields:
                                          maxItems: 64
                                          nullable: true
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
                                                nullable: true
                                                type: array
                                                items:
                                                  type: string
                                    weight:
                                      type: integer
                              requiredDuringSchedulingIgnoredDuringExecution:
                                nullable: true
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
                                          nullable: true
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
                                                nullable: true
                                                type: array
                                                items:
                                                  type: string
                                        matchFields:
                                          maxItems: 64
                                          nullable: true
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
                                                nullable: true
                                                type: array
                                                items:
                                                  type: string
                          podAffinity:
                            nullable: true
                            type: object
                            properties:
                              preferredDuringSchedulingIgnoredDuringExecution:
                                maxItems: 64
                                nullable: true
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
                                          nullable: true
                                          type: object
                                          properties:
                                            matchExpressions:
                                              maxItems: 64
                                              nullable: true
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
                                                    nullable: true
                                                    type: array
                                                    items:
                                                      type: string
                                            matchLabels:
                                              additionalProperties:
                                                type: string
                                              maxProperties: 64
                                              nullable: true
                                              type: object
                                        matchLabelKeys:
                                          maxItems: 64
                                          nullable: true
                                          type: array
                                          items:
                                            type: string
                                        mismatchLabelKeys:
                                          maxItems: 64
                                          nullable: true
                                          type: array
                                          items:
                                            type: string
                                        namespaceSelector:
                                          nullable: true
                                          type: object
                                          properties:
                                            matchExpressions:
                                              maxItems: 64
                                              nullable: true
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
                                                    nullable: true
                                                    type: array
                                                    items:
                                                      type: string
                                            matchLabels:
                                              additionalProperties:
                                                type: string
                                              maxProperties: 64
                                              nullable: true
                                              type: object
                                        namespaces:
                                          maxItems: 64
                                          nullable: true
                                          type: array
                                          items:
                                            type: string
                                        topologyKey:
                                          type: string
                                    weight:
                                      type: integer
                              requiredDuringSchedulingIgnoredDuringExecution:
                                maxItems: 64
                                nullable: true
                                type: array
                                items:
                                  required:
                                  - topologyKey
                                  type: object
                                  properties:
                                    labelSelector:
                                      nullable: true
                                      type: object
                                      properties:
                                        matchExpressions:
                                          maxItems: 64
                                          nullable: true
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
                                                nullable: true
                                                type: array
                                                items:
                                                  type: string
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          maxProperties: 64
                                          nullable: true
                                          type: object
                                    matchLabelKeys:
                                      maxItems: 64
                                      nullable: true
                                      type: array
                                      items:
                                        type: string
                                    mismatchLabelKeys:
                                      maxItems: 64
                                      nullable: true
                                      type: array
                                      items:
                                        type: string
                                    namespaceSelector:
                                      nullable: true
                                      type: object
                                      properties:
                                        matchExpressions:
                                          maxItems: 64
                                          nullable: true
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
                                                nullable: true
                                                type: array
                                                items:
                                                  type: string
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          maxProperties: 64
                                          nullable: true
                                          type: object
                                    namespaces:
                                      maxItems: 64
                                      nullable: true
                                      type: array
                                      items:
                                        type: string
                                    topologyKey:
                                      type: string
                          podAntiAffinity:
                            nullable: true
                            type: object
                            properties:
                              preferredDuringSchedulingIgnoredDuringExecution:
                                maxItems: 64
                                nullable: true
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
                                          nullable: true
                                          type: object
                                          properties:
                                            matchExpressions:
                                              maxItems: 64
                                              nullable: true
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
                                                    nullable: true
                                                    type: array
                                                    items:
                                                      type: string
                                            matchLabels:
                                              additionalProperties:
                                                type: string
                                              maxProperties: 64
                                              nullable: true
                                              type: object
                                        matchLabelKeys:
                                          maxItems: 64
                                          nullable: true
                                          type: array
                                          items:
                                            type: string
                                        mismatchLabelKeys:
                                          maxItems: 64
                                          nullable: true
                                          type: array
                                          items:
                                            type: string
                                        namespaceSelector:
                                          nullable: true
                                          type: object
                                          properties:
                                            matchExpressions:
                                              maxItems: 64
                                              nullable: true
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
                                                    nullable: true
                                                    type: array
                                                    items:
                                                      type: string
                                            matchLabels:
                                              additionalProperties:
                                                type: string
                                              maxProperties: 64
                                              nullable: true
                                              type: object
                                        namespaces:
                                          maxItems: 64
                                          nullable: true
                                          type: array
                                          items:
                                            type: string
                                        topologyKey:
                                          type: string
                                    weight:
                                      type: integer
                              requiredDuringSchedulingIgnoredDuringExecution:
                                maxItems: 64
                                nullable: true
                                type: array
                                items:
                                  required:
                                  - topologyKey
                                  type: object
                                  properties:
                                    labelSelector:
                                      nullable: true
                                      type: object
                                      properties:
                                        matchExpressions:
                                          maxItems: 64
                                          nullable: true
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
                                                nullable: true
                                                type: array
                                                items:
                                                  type: string
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          maxProperties: 64
                                          nullable: true
                                          type: object
                                    matchLabelKeys:
                                      maxItems: 64
                                      nullable: true
                                      type: array
                                      items:
                                        type: string
                                    mismatchLabelKeys:
                                      maxItems: 64
                                      nullable: true
                                      type: array
                                      items:
                                        type: string
                                    namespaceSelector:
                                      nullable: true
                                      type: object
                                      properties:
                                        matchExpressions:
                                          maxItems: 64
                                          nullable: true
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
                                                nullable: true
                                                type: array
                                                items:
                                                  type: string
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          maxProperties: 64
                                          nullable: true
                                          type: object
                                    namespaces:
                                      maxItems: 64
                                      nullable: true
                                      type: array
                                      items:
                                        type: string
                                    topologyKey:
                                      type: string
                      automountServiceAccountToken:
                        nullable: true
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
                              nullable: true
                              type: array
                              items:
                                type: string
                            command:
                              maxItems: 1024
                              nullable: true
                              type: array
                              items:
                                type: string
                            env:
                              maxItems: 256
                              nullable: true
                              type: array
                              items:
                                required:
                                - name
                                type: object
                                properties:
                                  name:
                                    type: string
                                  value:
                                    nullable: true
                                    type: string
                                  valueFrom:
                                    nullable: true
                                    type: object
                                    properties:
                                      configMapKeyRef:
                                        nullable: true
                                        required:
                                        - key
                                        type: object
                                        properties:
                                          key:
                                            type: string
                                          name:
                                            nullable: true
                                            type: string
                                          optional:
                                            nullable: true
                                            type: boolean
                                      fieldRef:
                                        nullable: true
                                        required:
                                        - fieldPath
                                        type: object
                                        properties:
                                          apiVersion:
                                            nullable: true
                                            type: string
                                          fieldPath:
                                            type: string
                                      fileKeyRef:
                                        nullable: true
                                        required:
                                        - key
                                        - path
                                        - volumeName
                                        type: object
                                        properties:
                                          key:
                                            type: string
                                          optional:
                                            nullable: true
                                            type: boolean
                                          path:
                                            type: string
                                          volumeName:
                                            type: string
                                      resourceFieldRef:
                                        nullable: true
                                        required:
                                        - resource
                                        type: object
                                        properties:
                                          containerName:
                                            nullable: true
                                            type: string
                                          divisor:
                                            maxItems: 0
                                            maxProperties: 0
                                            maximum: 4611686018427387904
                                            minimum: 0
                                            not:
                                              enum:
                                              - true
                                              - false
                                              - []
                                              - {}
                                            nullable: true
                                            pattern: ^([0-9]{1,19}([.][0-9]{0,9})?|[.][0-9]{1,9})([KMGTP]i|[numkMGTP]|[eE][0-9])?$
                                            x-kubernetes-preserve-unknown-fields: true
                                          resource:
                                            type: string
                                      secretKeyRef:
                                        nullable: true
                                        required:
                                        - key
                                        type: object
                                        properties:
                                          key:
                                            type: string
                                          name:
                                            nullable: true
                                            type: string
                                          optional:
                                            nullable: true
                                            type: boolean
                            envFrom:
                              maxItems: 64
                              nullable: true
                              type: array
                              items:
                                type: object
                                properties:
                                  configMapRef:
                                    nullable: true
                                    type: object
                                    properties:
                                      name:
                                        nullable: true
                                        type: string
                                      optional:
                                        nullable: true
                                        type: boolean
                                  prefix:
                                    nullable: true
                                    type: string
                                  secretRef:
                                    nullable: true
                                    type: object
                                    properties:
                                      name:
                                        nullable: true
                                        type: string
                                      optional:
                                        nullable: true
                                        type: boolean
                            image:
                              nullable: true
                              type: string
                            imagePullPolicy:
                              nullable: true
                              type: string
                            lifecycle:
                              nullable: true
                              type: object
                              properties:
                                postStart:
                                  nullable: true
                                  type: object
                                  properties:
                                    exec:
                                      nullable: true
                                      type: object
                                      properties:
                                        command:
                                          maxItems: 1024
                                          nullable: true
                                          type: array
                                          items:
                                            type: string
                                    httpGet:
                                      nullable: true
                                      required:
                                      - port
                                      type: object
                                      properties:
                                        host:
                                          nullable: true
                                          type: string
                                        httpHeaders:
                                          maxItems: 64
                                          nullable: true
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
                                          nullable: true
                                          type: string
                                        port:
                                          x-kubernetes-int-or-string: true
                                        protocol:
                                          nullable: true
                                          type: string
                                        scheme:
                                          nullable: true
                                          type: string
                                    sleep:
                                      nullable: true
                                      required:
                                      - seconds
                                      type: object
                                      properties:
                                        seconds:
                                          type: integer
                                    tcpSocket:
                                      nullable: true
                                      required:
                                      - port
                                      type: object
                                      properties:
                                        host:
                                          nullable: true
                                          type: string
                                        port:
                                          x-kubernetes-int-or-string: true
                                preStop:
                                  nullable: true
                                  type: object
                                  properties:
                                    exec:
                                      nullable: true
                                      type: object
                                      properties:
                                        command:
                                          maxItems: 1024
                                          nullable: true
                                          type: array
                                          items:
                                            type: string
                                    httpGet:
                                      nullable: true
                                      required:
                                      - port
                                      type: object
                                      properties:
                                        host:
                                          nullable: true
                                          type: string
                                        httpHeaders:
                                          maxItems: 64
                                          nullable: true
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
                                          nullable: true
                                          type: string
                                        port:
                                          x-kubernetes-int-or-string: true
                                        protocol:
                                          nullable: true
                                          type: string
                                        scheme:
                                          nullable: true
                                          type: string
                                    sleep:
                                      nullable: true
                                      required:
                                      - seconds
                                      type: object
                                      properties:
                                        seconds:
                                          type: integer
                                    tcpSocket:
                                      nullable: true
                                      required:
                                      - port
                                      type: object
                                      properties:
                                        host:
                                          nullable: true
                                          type: string
                                        port:
                                          x-kubernetes-int-or-string: true
                                stopSignal:
                                  nullable: true
                                  type: string
                            livenessProbe:
                              nullable: true
                              type: object
                              properties:
                                exec:
                                  nullable: true
                                  type: object
                                  properties:
                                    command:
                                      maxItems: 1024
                                      nullable: true
                                      type: array
                                      items:
                                        type: string
                                failureThreshold:
                                  nullable: true
                                  type: integer
                                grpc:
                                  nullable: true
                                  required:
                                  - port
                                  type: object
                                  properties:
                                    mode:
                                      nullable: true
                                      type: string
                                    port:
                                      type: integer
                                    service:
                                      nullable: true
                                      type: string
                                httpGet:
                                  nullable: true
                                  required:
                                  - port
                                  type: object
                                  properties:
                                    host:
                                      nullable: true
                                      type: string
                                    httpHeaders:
                                      maxItems: 64
                                      nullable: true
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
                                      nullable: true
                                      type: string
                                    port:
                                      x-kubernetes-int-or-string: true
                                    protocol:
                                      nullable: true
                                      type: string
                                    scheme:
                                      nullable: true
                                      type: string
                                initialDelaySeconds:
                                  nullable: true
                                  type: integer
                                periodSeconds:
                                  nullable: true
                                  type: integer
                                successThreshold:
                                  nullable: true
                                  type: integer
                                tcpSocket:
                                  nullable: true
                                  required:
                                  - port
                                  type: object
                                  properties:
                                    host:
                                      nullable: true
                                      type: string
                                    port:
                                      x-kubernetes-int-or-string: true
                                terminationGracePeriodSeconds:
                                  nullable: true
                                  type: integer
                                timeoutSeconds:
                                  nullable: true
                                  type: integer
                            name:
                              type: string
                            ports:
                              maxItems: 64
                              nullable: true
                              type: array
                              items:
                                required:
                                - containerPort
                                type: object
                                properties:
                                  containerPort:
                                    type: integer
                                  hostIP:
                                    nullable: true
                                    type: string
                                  hostPort:
                                    nullable: true
                                    type: integer
                                  name:
                                    nullable: true
                                    type: string
                                  protocol:
                                    nullable: true
                                    type: string
                            readinessProbe:
                              nullable: true
                              type: object
                              properties:
                                exec:
                                  nullable: true
                                  type: object
                                  properties:
                                    command:
                                      maxItems: 1024
                                      nullable: true
                                      type: array
                                      items:
                                        type: string
                                failureThreshold:
                                  nullable: true
                                  type: integer
                                grpc:
                                  nullable: true
                                  required:
                                  - port
                                  type: object
                                  properties:
                                    mode:
                                      nullable: true
                                      type: string
                                    port:
                                      type: integer
                                    service:
                                      nullable: true
                                      type: string
                                httpGet:
                                  nullable: true
                                  required:
                                  - port
                                  type: object
                                  properties:
                                    host:
                                      nullable: true
                                      type: string
                                    httpHeaders:
                                      maxItems: 64
                                      nullable: true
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
                                      nullable: true
                                      type: string
                                    port:
                                      x-kubernetes-int-or-string: true
                                    protocol:
                                      nullable: true
                                      type: string
                                    scheme:
                                      nullable: true
                                      type: string
                                initialDelaySeconds:
                                  nullable: true
                                  type: integer
                                periodSeconds:
                                  nullable: true
                                  type: integer
                                successThreshold:
                                  nullable: true
                                  type: integer
                                tcpSocket:
                                  nullable: true
                                  required:
                                  - port
                                  type: object
                                  properties:
                                    host:
                                      nullable: true
                                      type: string
                                    port:
                                      x-kubernetes-int-or-string: true
                                terminationGracePeriodSeconds:
                                  nullable: true
                                  type: integer
                                timeoutSeconds:
                                  nullable: true
                                  type: integer
                            resizePolicy:
                              maxItems: 64
                              nullable: true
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
                              nullable: true
                              type: object
                              properties:
                                claims:
                                  maxItems: 64
                                  nullable: true
                                  type: array
                                  items:
                                    required:
                                    - name
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                      request:
                                        nullable: true
                                        type: string
                                limits:
                                  additionalProperties:
                                    maxItems: 0
                                    maxProperties: 0
                                    maximum: 4611686018427387904
                                    minimum: 0
                                    not:
                                      enum:
                                      - true
                                      - false
                                      - []
                                      - {}
                                    pattern: ^([0-9]{1,19}([.][0-9]{0,9})?|[.][0-9]{1,9})([KMGTP]i|[numkMGTP]|[eE][0-9])?$
                                    x-kubernetes-preserve-unknown-fields: true
                                  maxProperties: 16
                                  nullable: true
                                  type: object
                                requests:
                                  additionalProperties:
                                    maxItems: 0
                                    maxProperties: 0
                                    maximum: 4611686018427387904
                                    minimum: 0
                                    not:
                                      enum:
                                      - true
                                      - false
                                      - []
                                      - {}
                                    pattern: ^([0-9]{1,19}([.][0-9]{0,9})?|[.][0-9]{1,9})([KMGTP]i|[numkMGTP]|[eE][0-9])?$
                                    x-kubernetes-preserve-unknown-fields: true
                                  maxProperties: 16
                                  nullable: true
                                  type: object
                            restartPolicy:
                              nullable: true
                              type: string
                            restartPolicyRules:
                              maxItems: 64
                              nullable: true
                              type: array
                              items:
                                required:
                                - action
                                type: object
                                properties:
                                  action:
                                    type: string
                                  exitCodes:
                                    nullable: true
                                    required:
                                    - operator
                                    type: object
                                    properties:
                                      operator:
                                        type: string
                                      values:
                                        maxItems: 256
                                        nullable: true
                                        type: array
                                        items:
                                          type: integer
                            securityContext:
                              nullable: true
                              type: object
                              properties:
                                allowPrivilegeEscalation:
                                  nullable: true
                                  type: boolean
                                appArmorProfile:
                                  nullable: true
                                  required:
                                  - type
                                  type: object
                                  properties:
                                    localhostProfile:
                                      nullable: true
                                      type: string
                                    type:
                                      type: string
                                capabilities:
                                  nullable: true
                                  type: object
                                  properties:
                                    add:
                                      maxItems: 64
                                      nullable: true
                                      type: array
                                      items:
                                        type: string
                                    drop:
                                      maxItems: 64
                                      nullable: true
                                      type: array
                                      items:
                                        type: string
                                privileged:
                                  nullable: true
                                  type: boolean
                                procMount:
                                  nullable: true
                                  type: string
                                readOnlyRootFilesystem:
                                  nullable: true
                                  type: boolean
                                runAsGroup:
                                  nullable: true
                                  type: integer
                                runAsNonRoot:
                                  nullable: true
                                  type: boolean
                                runAsUser:
                                  nullable: true
                                  type: integer
                                seLinuxOptions:
                                  nullable: true
                                  type: object
                                  properties:
                                    level:
                                      nullable: true
                                      type: string
                                    role:
                                      nullable: true
                                      type: string
                                    type:
                                      nullable: true
                                      type: string
                                    user:
                                      nullable: true
                                      type: string
                                seccompProfile:
                                  nullable: true
                                  required:
                                  - type
                                  type: object
                                  properties:
                                    localhostProfile:
                                      nullable: true
                                      type: string
                                    type:
                                      type: string
                                windowsOptions:
                                  nullable: true
                                  type: object
                                  properties:
                                    gmsaCredentialSpec:
                                      nullable: true
                                      type: string
                                    gmsaCredentialSpecName:
                                      nullable: true
                                      type: string
                                    hostProcess:
                                      nullable: true
                                      type: boolean
                                    runAsUserName:
                                      nullable: true
                                      type: string
                            startupProbe:
                              nullable: true
                              type: object
                              properties:
                                exec:
                                  nullable: true
                                  type: object
                                  properties:
                                    command:
                                      maxItems: 1024
                                      nullable: true
                                      type: array
                                      items:
                                        type: string
                                failureThreshold:
                                  nullable: true
                                  type: integer
                                grpc:
                                  nullable: true
                                  required:
                                  - port
                                  type: object
                                  properties:
                                    mode:
                                      nullable: true
                                      type: string
                                    port:
                                      type: integer
                                    service:
                                      nullable: true
                                      type: string
                                httpGet:
                                  nullable: true
                                  required:
                                  - port
                                  type: object
                                  properties:
                                    host:
                                      nullable: true
                                      type: string
                                    httpHeaders:
                                      maxItems: 64
                                      nullable: true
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
                                      nullable: true
                                      type: string
                                    port:
                                      x-kubernetes-int-or-string: true
                                    protocol:
                                      nullable: true
                                      type: string
                                    scheme:
                                      nullable: true
                                      type: string
                                initialDelaySeconds:
                                  nullable: true
                                  type: integer
                                periodSeconds:
                                  nullable: true
                                  type: integer
                                successThreshold:
                                  nullable: true
                                  type: integer
                                tcpSocket:
                                  nullable: true
                                  required:
                                  - port
                                  type: object
                                  properties:
                                    host:
                                      nullable: true
                                      type: string
                                    port:
                                      x-kubernetes-int-or-string: true
                                terminationGracePeriodSeconds:
                                  nullable: true
                                  type: integer
                                timeoutSeconds:
                                  nullable: true
                                  type: integer
                            stdin:
                              nullable: true
                              type: boolean
                            stdinOnce:
                              nullable: true
                              type: boolean
                            terminationMessagePath:
                              nullable: true
                              type: string
                            terminationMessagePolicy:
                              nullable: true
                              type: string
                            tty:
                              nullable: true
                              type: boolean
                            volumeDevices:
                              maxItems: 64
                              nullable: true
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
                              nullable: true
                              type: array
                              items:
                                required:
                                - mountPath
                                - name
                                type: object
                                properties:
                                  bindMountOptions:
                                    maxItems: 64
                                    nullable: true
                                    type: array
                                    items:
                                      type: string
                                  mountPath:
                                    type: string
                                  mountPropagation:
                                    nullable: true
                                    type: string
                                  name:
                                    type: string
                                  readOnly:
                                    nullable: true
                                    type: boolean
                                  recursiveReadOnly:
                                    nullable: true
                                    type: string
                                  subPath:
                                    nullable: true
                                    type: string
                                  subPathExpr:
                                    nullable: true
                                    type: string
                            workingDir:
                              nullable: true
                              type: string
                      dnsConfig:
                        nullable: true
                        type: object
                        properties:
                          nameservers:
                            maxItems: 64
                            nullable: true
                            type: array
                            items:
                              type: string
                          options:
                            maxItems: 64
                            nullable: true
                            type: array
                            items:
                              type: object
                              properties:
                                name:
                                  nullable: true
                                  type: string
                                value:
                                  nullable: true
                                  type: string
                          searches:
                            maxItems: 64
                            nullable: true
                            type: array
                            items:
                              type: string
                      dnsPolicy:
                        nullable: true
                        type: string
                      enableServiceLinks:
                        nullable: true
                        type: boolean
                      ephemeralContainers:
                        maxItems: 64
                        nullable: true
                        type: array
                        items:
                          type: object
                      evictionResponders:
                        maxItems: 64
                        nullable: true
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
                        nullable: true
                        type: array
                        items:
                          required:
                          - ip
                          type: object
                          properties:
                            hostnames:
                              maxItems: 64
                              nullable: true
                              type: array
                              items:
                                type: string
                            ip:
                              type: string
                      hostIPC:
                        nullable: true
                        type: boolean
                      hostNetwork:
                        nullable: true
                        type: boolean
                      hostPID:
                        nullable: true
                        type: boolean
                      hostUsers:
                        nullable: true
                        type: boolean
                      hostname:
                        nullable: true
                        type: string
                      hostnameOverride:
                        nullable: true
                        type: string
                      imagePullSecrets:
                        maxItems: 64
                        nullable: true
                        type: array
                        items:
                          type: object
                          properties:
                            name:
                              nullable: true
                              type: string
                      initContainers:
                        maxItems: 16
                        nullable: true
                        type: array
                        items:
                          required:
                          - name
                          type: object
                          properties:
                            args:
                              maxItems: 1024
                              nullable: true
                              type: array
                              items:
                                type: string
                            command:
                              maxItems: 1024
                              nullable: true
                              type: array
                              items:
                                type: string
                            env:
                              maxItems: 256
                              nullable: true
                              type: array
                              items:
                                required:
                                - name
                                type: object
                                properties:
                                  name:
                                    type: string
                                  value:
                                    nullable: true
                                    type: string
                                  valueFrom:
                                    nullable: true
                                    type: object
                                    properties:
                                      configMapKeyRef:
                                        nullable: true
                                        required:
                                        - key
                                        type: object
                                        properties:
                                          key:
                                            type: string
                                          name:
                                            nullable: true
                                            type: string
                                          optional:
                                            nullable: true
                                            type: boolean
                                      fieldRef:
                                        nullable: true
                                        required:
                                        - fieldPath
                                        type: object
                                        properties:
                                          apiVersion:
                                            nullable: true
                                            type: string
                                          fieldPath:
                                            type: string
                                      fileKeyRef:
                                        nullable: true
                                        required:
                                        - key
                                        - path
                                        - volumeName
                                        type: object
                                        properties:
                                          key:
                                            type: string
                                          optional:
                                            nullable: true
                                            type: boolean
                                          path:
                                            type: string
                                          volumeName:
                                            type: string
                                      resourceFieldRef:
                                        nullable: true
                                        required:
                                        - resource
                                        type: object
                                        properties:
                                          containerName:
                                            nullable: true
                                            type: string
                                          divisor:
                                            maxItems: 0
                                            maxProperties: 0
                                            maximum: 4611686018427387904
                                            minimum: 0
                                            not:
                                              enum:
                                              - true
                                              - false
                                              - []
                                              - {}
                                            nullable: true
                                            pattern: ^([0-9]{1,19}([.][0-9]{0,9})?|[.][0-9]{1,9})([KMGTP]i|[numkMGTP]|[eE][0-9])?$
                                            x-kubernetes-preserve-unknown-fields: true
                                          resource:
                                            type: string
                                      secretKeyRef:
                                        nullable: true
                                        required:
                                        - key
                                        type: object
                                        properties:
                                          key:
                                            type: string
                                          name:
                                            nullable: true
                                            type: string
                                          optional:
                                            nullable: true
                                            type: boolean
                            envFrom:
                              maxItems: 64
                              nullable: true
                              type: array
                              items:
                                type: object
                                properties:
                                  configMapRef:
                                    nullable: true
                                    type: object
                                    properties:
                                      name:
                                        nullable: true
                                        type: string
                                      optional:
                                        nullable: true
                                        type: boolean
                                  prefix:
                                    nullable: true
                                    type: string
                                  secretRef:
                                    nullable: true
                                    type: object
                                    properties:
                                      name:
                                        nullable: true
                                        type: string
                                      optional:
                                        nullable: true
                                        type: boolean
                            image:
                              nullable: true
                              type: string
                            imagePullPolicy:
                              nullable: true
                              type: string
                            lifecycle:
                              nullable: true
                              type: object
                              properties:
                                postStart:
                                  nullable: true
                                  type: object
                                  properties:
                                    exec:
                                      nullable: true
                                      type: object
                                      properties:
                                        command:
                                          maxItems: 1024
                                          nullable: true
                                          type: array
                                          items:
                                            type: string
                                    httpGet:
                                      nullable: true
                                      required:
                                      - port
                                      type: object
                                      properties:
                                        host:
                                          nullable: true
                                          type: string
                                        httpHeaders:
                                          maxItems: 64
                                          nullable: true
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
                                          nullable: true
                                          type: string
                                        port:
                                          x-kubernetes-int-or-string: true
                                        protocol:
                                          nullable: true
                                          type: string
                                        scheme:
                                          nullable: true
                                          type: string
                                    sleep:
                                      nullable: true
                                      required:
                                      - seconds
                                      type: object
                                      properties:
                                        seconds:
                                          type: integer
                                    tcpSocket:
                                      nullable: true
                                      required:
                                      - port
                                      type: object
                                      properties:
                                        host:
                                          nullable: true
                                          type: string
                                        port:
                                          x-kubernetes-int-or-string: true
                                preStop:
                                  nullable: true
                                  type: object
                                  properties:
                                    exec:
                                      nullable: true
                                      type: object
                                      properties:
                                        command:
                                          maxItems: 1024
                                          nullable: true
                                          type: array
                                          items:
                                            type: string
                                    httpGet:
                                      nullable: true
                                      required:
                                      - port
                                      type: object
                                      properties:
                                        host:
                                          nullable: true
                                          type: string
                                        httpHeaders:
                                          maxItems: 64
                                          nullable: true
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
                                          nullable: true
                                          type: string
                                        port:
                                          x-kubernetes-int-or-string: true
                                        protocol:
                                          nullable: true
                                          type: string
                                        scheme:
                                          nullable: true
                                          type: string
                                    sleep:
                                      nullable: true
                                      required:
                                      - seconds
                                      type: object
                                      properties:
                                        seconds:
                                          type: integer
                                    tcpSocket:
                                      nullable: true
                                      required:
                                      - port
                                      type: object
                                      properties:
                                        host:
                                          nullable: true
                                          type: string
                                        port:
                                          x-kubernetes-int-or-string: true
                                stopSignal:
                                  nullable: true
                                  type: string
                            livenessProbe:
                              nullable: true
                              type: object
                              properties:
                                exec:
                                  nullable: true
                                  type: object
                                  properties:
                                    command:
                                      maxItems: 1024
                                      nullable: true
                                      type: array
                                      items:
                                        type: string
                                failureThreshold:
                                  nullable: true
                                  type: integer
                                grpc:
                                  nullable: true
                                  required:
                                  - port
                                  type: object
                                  properties:
                                    mode:
                                      nullable: true
                                      type: string
                                    port:
                                      type: integer
                                    service:
                                      nullable: true
                                      type: string
                                httpGet:
                                  nullable: true
                                  required:
                                  - port
                                  type: object
                                  properties:
                                    host:
                                      nullable: true
                                      type: string
                                    httpHeaders:
                                      maxItems: 64
                                      nullable: true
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
                                      nullable: true
                                      type: string
                                    port:
                                      x-kubernetes-int-or-string: true
                                    protocol:
                                      nullable: true
                                      type: string
                                    scheme:
                                      nullable: true
                                      type: string
                                initialDelaySeconds:
                                  nullable: true
                                  type: integer
                                periodSeconds:
                                  nullable: true
                                  type: integer
                                successThreshold:
                                  nullable: true
                                  type: integer
                                tcpSocket:
                                  nullable: true
                                  required:
                                  - port
                                  type: object
                                  properties:
                                    host:
                                      nullable: true
                                      type: string
                                    port:
                                      x-kubernetes-int-or-string: true
                                terminationGracePeriodSeconds:
                                  nullable: true
                                  type: integer
                                timeoutSeconds:
                                  nullable: true
                                  type: integer
                            name:
                              type: string
                            ports:
                              maxItems: 64
                              nullable: true
                              type: array
                              items:
                                required:
                                - containerPort
                                type: object
                                properties:
                                  containerPort:
                                    type: integer
                                  hostIP:
                                    nullable: true
                                    type: string
                                  hostPort:
                                    nullable: true
                                    type: integer
                                  name:
                                    nullable: true
                                    type: string
                                  protocol:
                                    nullable: true
                                    type: string
                            readinessProbe:
                              nullable: true
                              type: object
                              properties:
                                exec:
                                  nullable: true
                                  type: object
                                  properties:
                                    command:
                                      maxItems: 1024
                                      nullable: true
                                      type: array
                                      items:
                                        type: string
                                failureThreshold:
                                  nullable: true
                                  type: integer
                                grpc:
                                  nullable: true
                                  required:
                                  - port
                                  type: object
                                  properties:
                                    mode:
                                      nullable: true
                                      type: string
                                    port:
                                      type: integer
                                    service:
                                      nullable: true
                                      type: string
                                httpGet:
                                  nullable: true
                                  required:
                                  - port
                                  type: object
                                  properties:
                                    host:
                                      nullable: true
                                      type: string
                                    httpHeaders:
                                      maxItems: 64
                                      nullable: true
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
                                      nullable: true
                                      type: string
                                    port:
                                      x-kubernetes-int-or-string: true
                                    protocol:
                                      nullable: true
                                      type: string
                                    scheme:
                                      nullable: true
                                      type: string
                                initialDelaySeconds:
                                  nullable: true
                                  type: integer
                                periodSeconds:
                                  nullable: true
                                  type: integer
                                successThreshold:
                                  nullable: true
                                  type: integer
                                tcpSocket:
                                  nullable: true
                                  required:
                                  - port
                                  type: object
                                  properties:
                                    host:
                                      nullable: true
                                      type: string
                                    port:
                                      x-kubernetes-int-or-string: true
                                terminationGracePeriodSeconds:
                                  nullable: true
                                  type: integer
                                timeoutSeconds:
                                  nullable: true
                                  type: integer
                            resizePolicy:
                              maxItems: 64
                              nullable: true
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
                              nullable: true
                              type: object
                              properties:
                                claims:
                                  maxItems: 64
                                  nullable: true
                                  type: array
                                  items:
                                    required:
                                    - name
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                      request:
                                        nullable: true
                                        type: string
                                limits:
                                  additionalProperties:
                                    maxItems: 0
                                    maxProperties: 0
                                    maximum: 4611686018427387904
                                    minimum: 0
                                    not:
                                      enum:
                                      - true
                                      - false
                                      - []
                                      - {}
                                    pattern: ^([0-9]{1,19}([.][0-9]{0,9})?|[.][0-9]{1,9})([KMGTP]i|[numkMGTP]|[eE][0-9])?$
                                    x-kubernetes-preserve-unknown-fields: true
                                  maxProperties: 16
                                  nullable: true
                                  type: object
                                requests:
                                  additionalProperties:
                                    maxItems: 0
                                    maxProperties: 0
                                    maximum: 4611686018427387904
                                    minimum: 0
                                    not:
                                      enum:
                                      - true
                                      - false
                                      - []
                                      - {}
                                    pattern: ^([0-9]{1,19}([.][0-9]{0,9})?|[.][0-9]{1,9})([KMGTP]i|[numkMGTP]|[eE][0-9])?$
                                    x-kubernetes-preserve-unknown-fields: true
                                  maxProperties: 16
                                  nullable: true
                                  type: object
                            restartPolicy:
                              nullable: true
                              type: string
                            restartPolicyRules:
                              maxItems: 64
                              nullable: true
                              type: array
                              items:
                                required:
                                - action
                                type: object
                                properties:
                                  action:
                                    type: string
                                  exitCodes:
                                    nullable: true
                                    required:
                                    - operator
                                    type: object
                                    properties:
                                      operator:
                                        type: string
                                      values:
                                        maxItems: 256
                                        nullable: true
                                        type: array
                                        items:
                                          type: integer
                            securityContext:
                              nullable: true
                              type: object
                              properties:
                                allowPrivilegeEscalation:
                                  nullable: true
                                  type: boolean
                                appArmorProfile:
                                  nullable: true
                                  required:
                                  - type
                                  type: object
                                  properties:
                                    localhostProfile:
                                      nullable: true
                                      type: string
                                    type:
                                      type: string
                                capabilities:
                                  nullable: true
                                  type: object
                                  properties:
                                    add:
                                      maxItems: 64
                                      nullable: true
                                      type: array
                                      items:
                                        type: string
                                    drop:
                                      maxItems: 64
                                      nullable: true
                                      type: array
                                      items:
                                        type: string
                                privileged:
                                  nullable: true
                                  type: boolean
                                procMount:
                                  nullable: true
                                  type: string
                                readOnlyRootFilesystem:
                                  nullable: true
                                  type: boolean
                                runAsGroup:
                                  nullable: true
                                  type: integer
                                runAsNonRoot:
                                  nullable: true
                                  type: boolean
                                runAsUser:
                                  nullable: true
                                  type: integer
                                seLinuxOptions:
                                  nullable: true
                                  type: object
                                  properties:
                                    level:
                                      nullable: true
                                      type: string
                                    role:
                                      nullable: true
                                      type: string
                                    type:
                                      nullable: true
                                      type: string
                                    user:
                                      nullable: true
                                      type: string
                                seccompProfile:
                                  nullable: true
                                  required:
                                  - type
                                  type: object
                                  properties:
                                    localhostProfile:
                                      nullable: true
                                      type: string
                                    type:
                                      type: string
                                windowsOptions:
                                  nullable: true
                                  type: object
                                  properties:
                                    gmsaCredentialSpec:
                                      nullable: true
                                      type: string
                                    gmsaCredentialSpecName:
                                      nullable: true
                                      type: string
                                    hostProcess:
                                      nullable: true
                                      type: boolean
                                    runAsUserName:
                                      nullable: true
                                      type: string
                            startupProbe:
                              nullable: true
                              type: object
                              properties:
                                exec:
                                  nullable: true
                                  type: object
                                  properties:
                                    command:
                                      maxItems: 1024
                                      nullable: true
                                      type: array
                                      items:
                                        type: string
                                failureThreshold:
                                  nullable: true
                                  type: integer
                                grpc:
                                  nullable: true
                                  required:
                                  - port
                                  type: object
                                  properties:
                                    mode:
                                      nullable: true
                                      type: string
                                    port:
                                      type: integer
                                    service:
                                      nullable: true
                                      type: string
                                httpGet:
                                  nullable: true
                                  required:
                                  - port
                                  type: object
                                  properties:
                                    host:
                                      nullable: true
                                      type: string
                                    httpHeaders:
                                      maxItems: 64
                                      nullable: true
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
                                      nullable: true
                                      type: string
                                    port:
                                      x-kubernetes-int-or-string: true
                                    protocol:
                                      nullable: true
                                      type: string
                                    scheme:
                                      nullable: true
                                      type: string
                                initialDelaySeconds:
                                  nullable: true
                                  type: integer
                                periodSeconds:
                                  nullable: true
                                  type: integer
                                successThreshold:
                                  nullable: true
                                  type: integer
                                tcpSocket:
                                  nullable: true
                                  required:
                                  - port
                                  type: object
                                  properties:
                                    host:
                                      nullable: true
                                      type: string
                                    port:
                                      x-kubernetes-int-or-string: true
                                terminationGracePeriodSeconds:
                                  nullable: true
                                  type: integer
                                timeoutSeconds:
                                  nullable: true
                                  type: integer
                            stdin:
                              nullable: true
                              type: boolean
                            stdinOnce:
                              nullable: true
                              type: boolean
                            terminationMessagePath:
                              nullable: true
                              type: string
                            terminationMessagePolicy:
                              nullable: true
                              type: string
                            tty:
                              nullable: true
                              type: boolean
                            volumeDevices:
                              maxItems: 64
                              nullable: true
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
                              nullable: true
                              type: array
                              items:
                                required:
                                - mountPath
                                - name
                                type: object
                                properties:
                                  bindMountOptions:
                                    maxItems: 64
                                    nullable: true
                                    type: array
                                    items:
                                      type: string
                                  mountPath:
                                    type: string
                                  mountPropagation:
                                    nullable: true
                                    type: string
                                  name:
                                    type: string
                                  readOnly:
                                    nullable: true
                                    type: boolean
                                  recursiveReadOnly:
                                    nullable: true
                                    type: string
                                  subPath:
                                    nullable: true
                                    type: string
                                  subPathExpr:
                                    nullable: true
                                    type: string
                            workingDir:
                              nullable: true
                              type: string
                      nodeName:
                        nullable: true
                        type: string
                      nodeSelector:
                        additionalProperties:
                          type: string
                        maxProperties: 64
                        nullable: true
                        type: object
                      os:
                        nullable: true
                        required:
                        - name
                        type: object
                        properties:
                          name:
                            type: string
                      overhead:
                        additionalProperties:
                          maxItems: 0
                          maxProperties: 0
                          maximum: 4611686018427387904
                          minimum: 0
                          not:
                            enum:
                            - true
                            - false
                            - []
                            - {}
                          pattern: ^([0-9]{1,19}([.][0-9]{0,9})?|[.][0-9]{1,9})([KMGTP]i|[numkMGTP]|[eE][0-9])?$
                          x-kubernetes-preserve-unknown-fields: true
                        maxProperties: 64
                        nullable: true
                        type: object
                      preemptionPolicy:
                        nullable: true
                        type: string
                      priority:
                        nullable: true
                        type: integer
                      priorityClassName:
                        nullable: true
                        type: string
                      readinessGates:
                        maxItems: 64
                        nullable: true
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
                        nullable: true
                        type: array
                        items:
                          required:
                          - name
                          type: object
                          properties:
                            name:
                              type: string
                            resourceClaimName:
                              nullable: true
                              type: string
                            resourceClaimTemplateName:
                              nullable: true
                              type: string
                      resources:
                        nullable: true
                        type: object
                        properties:
                          claims:
                            maxItems: 64
                            nullable: true
                            type: array
                            items:
                              required:
                              - name
                              type: object
                              properties:
                                name:
                                  type: string
                                request:
                                  nullable: true
                                  type: string
                          limits:
                            additionalProperties:
                              maxItems: 0
                              maxProperties: 0
                              maximum: 4611686018427387904
                              minimum: 0
                              not:
                                enum:
                                - true
                                - false
                                - []
                                - {}
                              pattern: ^([0-9]{1,19}([.][0-9]{0,9})?|[.][0-9]{1,9})([KMGTP]i|[numkMGTP]|[eE][0-9])?$
                              x-kubernetes-preserve-unknown-fields: true
                            maxProperties: 16
                            nullable: true
                            type: object
                          requests:
                            additionalProperties:
                              maxItems: 0
                              maxProperties: 0
                              maximum: 4611686018427387904
                              minimum: 0
                              not:
                                enum:
                                - true
                                - false
                                - []
                                - {}
                              pattern: ^([0-9]{1,19}([.][0-9]{0,9})?|[.][0-9]{1,9})([KMGTP]i|[numkMGTP]|[eE][0-9])?$
                              x-kubernetes-preserve-unknown-fields: true
                            maxProperties: 16
                            nullable: true
                            type: object
                      restartPolicy:
                        nullable: true
                        type: string
                      runtimeClassName:
                        nullable: true
                        type: string
                      schedulerName:
                        nullable: true
                        type: string
                      schedulingGates:
                        maxItems: 64
                        nullable: true
                        type: array
                        items:
                          required:
                          - name
                          type: object
                          properties:
                            name:
                              type: string
                      schedulingGroup:
                        nullable: true
                        type: object
                        properties:
                          podGroupName:
                            nullable: true
                            type: string
                      securityContext:
                        nullable: true
                        type: object
                        properties:
                          appArmorProfile:
                            nullable: true
                            required:
                            - type
                            type: object
                            properties:
                              localhostProfile:
                                nullable: true
                                type: string
                              type:
                                type: string
                          fsGroup:
                            nullable: true
                            type: integer
                          fsGroupChangePolicy:
                            nullable: true
                            type: string
                          runAsGroup:
                            nullable: true
                            type: integer
                          runAsNonRoot:
                            nullable: true
                            type: boolean
                          runAsUser:
                            nullable: true
                            type: integer
                          seLinuxChangePolicy:
                            nullable: true
                            type: string
                          seLinuxOptions:
                            nullable: true
                            type: object
                            properties:
                              level:
                                nullable: true
                                type: string
                              role:
                                nullable: true
                                type: string
                              type:
                                nullable: true
                                type: string
                              user:
                                nullable: true
                                type: string
                          seccompProfile:
                            nullable: true
                            required:
                            - type
                            type: object
                            properties:
                              localhostProfile:
                                nullable: true
                                type: string
                              type:
                                type: string
                          supplementalGroups:
                            maxItems: 64
                            nullable: true
                            type: array
                            items:
                              type: integer
                          supplementalGroupsPolicy:
                            nullable: true
                            type: string
                          sysctls:
                            maxItems: 64
                            nullable: true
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
                            nullable: true
                            type: object
                            properties:
                              gmsaCredentialSpec:
                                nullable: true
                                type: string
                              gmsaCredentialSpecName:
                                nullable: true
                                type: string
                              hostProcess:
                                nullable: true
                                type: boolean
                              runAsUserName:
                                nullable: true
                                type: string
                      serviceAccount:
                        nullable: true
                        type: string
                      serviceAccountName:
                        nullable: true
                        type: string
                      setHostnameAsFQDN:
                        nullable: true
                        type: boolean
                      shareProcessNamespace:
                        nullable: true
                        type: boolean
                      subdomain:
                        nullable: true
                        type: string
                      terminationGracePeriodSeconds:
                        nullable: true
                        type: integer
                      tolerations:
                        maxItems: 64
                        nullable: true
                        type: array
                        items:
                          type: object
                          properties:
                            effect:
                              nullable: true
                              type: string
                            key:
                              nullable: true
                              type: string
                            operator:
                              nullable: true
                              type: string
                            tolerationSeconds:
                              nullable: true
                              type: integer
                            value:
                              nullable: true
                              type: string
                      topologySpreadConstraints:
                        maxItems: 64
                        nullable: true
                        type: array
                        items:
                          required:
                          - maxSkew
                          - topologyKey
                          - whenUnsatisfiable
                          type: object
                          properties:
                            labelSelector:
                              nullable: true
                              type: object
                              properties:
                                matchExpressions:
                                  maxItems: 64
                                  nullable: true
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
                                        nullable: true
                                        type: array
                                        items:
                                          type: string
                                matchLabels:
                                  additionalProperties:
                                    type: string
                                  maxProperties: 64
                                  nullable: true
                                  type: object
                            matchLabelKeys:
                              maxItems: 64
                              nullable: true
                              type: array
                              items:
                                type: string
                            maxSkew:
                              type: integer
                            minDomains:
                              nullable: true
                              type: integer
                            nodeAffinityPolicy:
                              nullable: true
                              type: string
                            nodeTaintsPolicy:
                              nullable: true
                              type: string
                            topologyKey:
                              type: string
                            whenUnsatisfiable:
                              type: string
                      volumes:
                        maxItems: 64
                        nullable: true
                        type: array
                        items:
                          required:
                          - name
                          type: object
                          properties:
                            awsElasticBlockStore:
                              nullable: true
                              required:
                              - volumeID
                              type: object
                              properties:
                                fsType:
                                  nullable: true
                                  type: string
                                partition:
                                  nullable: true
                                  type: integer
                                readOnly:
                                  nullable: true
                                  type: boolean
                                volumeID:
                                  type: string
                            azureDisk:
                              nullable: true
                              required:
                              - diskName
                              - diskURI
                              type: object
                              properties:
                                cachingMode:
                                  nullable: true
                                  type: string
                                diskName:
                                  type: string
                                diskURI:
                                  type: string
                                fsType:
                                  nullable: true
                                  type: string
                                kind:
                                  nullable: true
                                  type: string
                                readOnly:
                                  nullable: true
                                  type: boolean
                            azureFile:
                              nullable: true
                              required:
                              - secretName
                              - shareName
                              type: object
                              properties:
                                readOnly:
                                  nullable: true
                                  type: boolean
                                secretName:
                                  type: string
                                shareName:
                                  type: string
                            cephfs:
                              nullable: true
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
                                  nullable: true
                                  type: string
                                readOnly:
                                  nullable: true
                                  type: boolean
                                secretFile:
                                  nullable: true
                                  type: string
                                secretRef:
                                  nullable: true
                                  type: object
                                  properties:
                                    name:
                                      nullable: true
                                      type: string
                                user:
                                  nullable: true
                                  type: string
                            cinder:
                              nullable: true
                              required:
                              - volumeID
                              type: object
                              properties:
                                fsType:
                                  nullable: true
                                  type: string
                                readOnly:
                                  nullable: true
                                  type: boolean
                                secretRef:
                                  nullable: true
                                  type: object
                                  properties:
                                    name:
                                      nullable: true
                                      type: string
                                volumeID:
                                  type: string
                            configMap:
                              nullable: true
                              type: object
                              properties:
                                defaultMode:
                                  nullable: true
                                  type: integer
                                defaultUser:
                                  nullable: true
                                  type: integer
                                items:
                                  maxItems: 64
                                  nullable: true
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
                                        nullable: true
                                        type: integer
                                      path:
                                        type: string
                                      user:
                                        nullable: true
                                        type: integer
                                name:
                                  nullable: true
                                  type: string
                                optional:
                                  nullable: true
                                  type: boolean
                            csi:
                              nullable: true
                              required:
                              - driver
                              type: object
                              properties:
                                driver:
                                  type: string
                                fsType:
                                  nullable: true
                                  type: string
                                nodePublishSecretRef:
                                  nullable: true
                                  type: object
                                  properties:
                                    name:
                                      nullable: true
                                      type: string
                                readOnly:
                                  nullable: true
                                  type: boolean
                                volumeAttributes:
                                  additionalProperties:
                                    type: string
                                  maxProperties: 64
                                  nullable: true
                                  type: object
                            downwardAPI:
                              nullable: true
                              type: object
                              properties:
                                defaultMode:
                                  nullable: true
                                  type: integer
                                defaultUser:
                                  nullable: true
                                  type: integer
                                items:
                                  maxItems: 64
                                  nullable: true
                                  type: array
                                  items:
                                    required:
                                    - path
                                    type: object
                                    properties:
                                      fieldRef:
                                        nullable: true
                                        required:
                                        - fieldPath
                                        type: object
                                        properties:
                                          apiVersion:
                                            nullable: true
                                            type: string
                                          fieldPath:
                                            type: string
                                      mode:
                                        nullable: true
                                        type: integer
                                      path:
                                        type: string
                                      resourceFieldRef:
                                        nullable: true
                                        required:
                                        - resource
                                        type: object
                                        properties:
                                          containerName:
                                            nullable: true
                                            type: string
                                          divisor:
                                            maxItems: 0
                                            maxProperties: 0
                                            maximum: 4611686018427387904
                                            minimum: 0
                                            not:
                                              enum:
                                              - true
                                              - false
                                              - []
                                              - {}
                                            nullable: true
                                            pattern: ^([0-9]{1,19}([.][0-9]{0,9})?|[.][0-9]{1,9})([KMGTP]i|[numkMGTP]|[eE][0-9])?$
                                            x-kubernetes-preserve-unknown-fields: true
                                          resource:
                                            type: string
                                      user:
                                        nullable: true
                                        type: integer
                            emptyDir:
                              nullable: true
                              type: object
                              properties:
                                medium:
                                  nullable: true
                                  type: string
                                mode:
                                  nullable: true
                                  type: integer
                                sizeLimit:
                                  maxItems: 0
                                  maxProperties: 0
                                  maximum: 4611686018427387904
                                  minimum: 0
                                  not:
                                    enum:
                                    - true
                                    - false
                                    - []
                                    - {}
                                  nullable: true
                                  pattern: ^([0-9]{1,19}([.][0-9]{0,9})?|[.][0-9]{1,9})([KMGTP]i|[numkMGTP]|[eE][0-9])?$
                                  x-kubernetes-preserve-unknown-fields: true
                            ephemeral:
                              nullable: true
                              type: object
                              properties:
                                volumeClaimTemplate:
                                  nullable: true
                                  required:
                                  - spec
                                  type: object
                                  properties:
                                    metadata:
                                      nullable: true
                                      type: object
                                      properties:
                                        annotations:
                                          additionalProperties:
                                            type: string
                                          maxProperties: 256
                                          nullable: true
                                          type: object
                                        labels:
                                          additionalProperties:
                                            type: string
                                          maxProperties: 256
                                          nullable: true
                                          type: object
                                        creationTimestamp:
                                          maxLength: 253
                                          nullable: true
                                          type: string
                                        generateName:
                                          maxLength: 253
                                          nullable: true
                                          type: string
                                        name:
                                          maxLength: 253
                                          nullable: true
                                          type: string
                                        namespace:
                                          maxLength: 253
                                          nullable: true
                                          type: string
                                    spec:
                                      type: object
                                      properties:
                                        accessModes:
                                          maxItems: 64
                                          nullable: true
                                          type: array
                                          items:
                                            type: string
                                        dataSource:
                                          nullable: true
                                          required:
                                          - kind
                                          - name
                                          type: object
                                          properties:
                                            apiGroup:
                                              nullable: true
                                              type: string
                                            kind:
                                              type: string
                                            name:
                                              type: string
                                        dataSourceRef:
                                          nullable: true
                                          required:
                                          - kind
                                          - name
                                          type: object
                                          properties:
                                            apiGroup:
                                              nullable: true
                                              type: string
                                            kind:
                                              type: string
                                            name:
                                              type: string
                                            namespace:
                                              nullable: true
                                              type: string
                                        resources:
                                          nullable: true
                                          type: object
                                          properties:
                                            limits:
                                              additionalProperties:
                                                maxItems: 0
                                                maxProperties: 0
                                                maximum: 4611686018427387904
                                                minimum: 0
                                                not:
                                                  enum:
                                                  - true
                                                  - false
                                                  - []
                                                  - {}
                                                pattern: ^([0-9]{1,19}([.][0-9]{0,9})?|[.][0-9]{1,9})([KMGTP]i|[numkMGTP]|[eE][0-9])?$
                                                x-kubernetes-preserve-unknown-fields: true
                                              maxProperties: 16
                                              nullable: true
                                              type: object
                                            requests:
                                              additionalProperties:
                                                maxItems: 0
                                                maxProperties: 0
                                                maximum: 4611686018427387904
                                                minimum: 0
                                                not:
                                                  enum:
                                                  - true
                                                  - false
                                                  - []
                                                  - {}
                                                pattern: ^([0-9]{1,19}([.][0-9]{0,9})?|[.][0-9]{1,9})([KMGTP]i|[numkMGTP]|[eE][0-9])?$
                                                x-kubernetes-preserve-unknown-fields: true
                                              maxProperties: 16
                                              nullable: true
                                              type: object
                                        selector:
                                          nullable: true
                                          type: object
                                          properties:
                                            matchExpressions:
                                              maxItems: 64
                                              nullable: true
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
                                                    nullable: true
                                                    type: array
                                                    items:
                                                      type: string
                                            matchLabels:
                                              additionalProperties:
                                                type: string
                                              maxProperties: 64
                                              nullable: true
                                              type: object
                                        storageClassName:
                                          nullable: true
                                          type: string
                                        volumeAttributesClassName:
                                          nullable: true
                                          type: string
                                        volumeMode:
                                          nullable: true
                                          type: string
                                        volumeName:
                                          nullable: true
                                          type: string
                            fc:
                              nullable: true
                              type: object
                              properties:
                                fsType:
                                  nullable: true
                                  type: string
                                lun:
                                  nullable: true
                                  type: integer
                                readOnly:
                                  nullable: true
                                  type: boolean
                                targetWWNs:
                                  maxItems: 64
                                  nullable: true
                                  type: array
                                  items:
                                    type: string
                                wwids:
                                  maxItems: 64
                                  nullable: true
                                  type: array
                                  items:
                                    type: string
                            flexVolume:
                              nullable: true
                              required:
                              - driver
                              type: object
                              properties:
                                driver:
                                  type: string
                                fsType:
                                  nullable: true
                                  type: string
                                options:
                                  additionalProperties:
                                    type: string
                                  maxProperties: 64
                                  nullable: true
                                  type: object
                                readOnly:
                                  nullable: true
                                  type: boolean
                                secretRef:
                                  nullable: true
                                  type: object
                                  properties:
                                    name:
                                      nullable: true
                                      type: string
                            flocker:
                              nullable: true
                              type: object
                              properties:
                                datasetName:
                                  nullable: true
                                  type: string
                                datasetUUID:
                                  nullable: true
                                  type: string
                            gcePersistentDisk:
                              nullable: true
                              required:
                              - pdName
                              type: object
                              properties:
                                fsType:
                                  nullable: true
                                  type: string
                                partition:
                                  nullable: true
                                  type: integer
                                pdName:
                                  type: string
                                readOnly:
                                  nullable: true
                                  type: boolean
                            gitRepo:
                              nullable: true
                              required:
                              - repository
                              type: object
                              properties:
                                directory:
                                  nullable: true
                                  type: string
                                repository:
                                  type: string
                                revision:
                                  nullable: true
                                  type: string
                            glusterfs:
                              nullable: true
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
                                  nullable: true
                                  type: boolean
                            hostPath:
                              nullable: true
                              required:
                              - path
                              type: object
                              properties:
                                path:
                                  type: string
                                type:
                                  nullable: true
                                  type: string
                            image:
                              nullable: true
                              type: object
                              properties:
                                pullPolicy:
                                  nullable: true
                                  type: string
                                reference:
                                  nullable: true
                                  type: string
                            iscsi:
                              nullable: true
                              required:
                              - iqn
                              - lun
                              - targetPortal
                              type: object
                              properties:
                                chapAuthDiscovery:
                                  nullable: true
                                  type: boolean
                                chapAuthSession:
                                  nullable: true
                                  type: boolean
                                fsType:
                                  nullable: true
                                  type: string
                                initiatorName:
                                  nullable: true
                                  type: string
                                iqn:
                                  type: string
                                iscsiInterface:
                                  nullable: true
                                  type: string
                                lun:
                                  type: integer
                                portals:
                                  maxItems: 64
                                  nullable: true
                                  type: array
                                  items:
                                    type: string
                                readOnly:
                                  nullable: true
                                  type: boolean
                                secretRef:
                                  nullable: true
                                  type: object
                                  properties:
                                    name:
                                      nullable: true
                                      type: string
                                targetPortal:
                                  type: string
                            name:
                              type: string
                            nfs:
                              nullable: true
                              required:
                              - path
                              - server
                              type: object
                              properties:
                                path:
                                  type: string
                                readOnly:
                                  nullable: true
                                  type: boolean
                                server:
                                  type: string
                            persistentVolumeClaim:
                              nullable: true
                              required:
                              - claimName
                              type: object
                              properties:
                                claimName:
                                  type: string
                                readOnly:
                                  nullable: true
                                  type: boolean
                            photonPersistentDisk:
                              nullable: true
                              required:
                              - pdID
                              type: object
                              properties:
                                fsType:
                                  nullable: true
                                  type: string
                                pdID:
                                  type: string
                            portworxVolume:
                              nullable: true
                              required:
                              - volumeID
                              type: object
                              properties:
                                fsType:
                                  nullable: true
                                  type: string
                                readOnly:
                                  nullable: true
                                  type: boolean
                                volumeID:
                                  type: string
                            projected:
                              nullable: true
                              type: object
                              properties:
                                defaultMode:
                                  nullable: true
                                  type: integer
                                defaultUser:
                                  nullable: true
                                  type: integer
                                sources:
                                  maxItems: 64
                                  nullable: true
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      clusterTrustBundle:
                                        nullable: true
                                        required:
                                        - path
                                        type: object
                                        properties:
                                          labelSelector:
                                            nullable: true
                                            type: object
                                            properties:
                                              matchExpressions:
                                                maxItems: 64
                                                nullable: true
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
                                                      nullable: true
                                                      type: array
                                                      items:
                                                        type: string
                                              matchLabels:
                                                additionalProperties:
                                                  type: string
                                                maxProperties: 64
                                                nullable: true
                                                type: object
                                          name:
                                            nullable: true
                                            type: string
                                          optional:
                                            nullable: true
                                            type: boolean
                                          path:
                                            type: string
                                          signerName:
                                            nullable: true
                                            type: string
                                          user:
                                            nullable: true
                                            type: integer
                                      configMap:
                                        nullable: true
                                        type: object
                                        properties:
                                          items:
                                            maxItems: 64
                                            nullable: true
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
                                                  nullable: true
                                                  type: integer
                                                path:
                                                  type: string
                                                user:
                                                  nullable: true
                                                  type: integer
                                          name:
                                            nullable: true
                                            type: string
                                          optional:
                                            nullable: true
                                            type: boolean
                                      downwardAPI:
                                        nullable: true
                                        type: object
                                        properties:
                                          items:
                                            maxItems: 64
                                            nullable: true
                                            type: array
                                            items:
                                              required:
                                              - path
                                              type: object
                                              properties:
                                                fieldRef:
                                                  nullable: true
                                                  required:
                                                  - fieldPath
                                                  type: object
                                                  properties:
                                                    apiVersion:
                                                      nullable: true
                                                      type: string
                                                    fieldPath:
                                                      type: string
                                                mode:
                                                  nullable: true
                                                  type: integer
                                                path:
                                                  type: string
                                                resourceFieldRef:
                                                  nullable: true
                                                  required:
                                                  - resource
                                                  type: object
                                                  properties:
                                                    containerName:
                                                      nullable: true
                                                      type: string
                                                    divisor:
                                                      maxItems: 0
                                                      maxProperties: 0
                                                      maximum: 4611686018427387904
                                                      minimum: 0
                                                      not:
                                                        enum:
                                                        - true
                                                        - false
                                                        - []
                                                        - {}
                                                      nullable: true
                                                      pattern: ^([0-9]{1,19}([.][0-9]{0,9})?|[.][0-9]{1,9})([KMGTP]i|[numkMGTP]|[eE][0-9])?$
                                                      x-kubernetes-preserve-unknown-fields: true
                                                    resource:
                                                      type: string
                                                user:
                                                  nullable: true
                                                  type: integer
                                      podCertificate:
                                        nullable: true
                                        required:
                                        - keyType
                                        - signerName
                                        type: object
                                        properties:
                                          certificateChainPath:
                                            nullable: true
                                            type: string
                                          credentialBundlePath:
                                            nullable: true
                                            type: string
                                          keyPath:
                                            nullable: true
                                            type: string
                                          keyType:
                                            type: string
                                          maxExpirationSeconds:
                                            nullable: true
                                            type: integer
                                          signerName:
                                            type: string
                                          user:
                                            nullable: true
                                            type: integer
                                          userAnnotations:
                                            additionalProperties:
                                              type: string
                                            maxProperties: 64
                                            nullable: true
                                            type: object
                                      secret:
                                        nullable: true
                                        type: object
                                        properties:
                                          items:
                                            maxItems: 64
                                            nullable: true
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
                                                  nullable: true
                                                  type: integer
                                                path:
                                                  type: string
                                                user:
                                                  nullable: true
                                                  type: integer
                                          name:
                                            nullable: true
                                            type: string
                                          optional:
                                            nullable: true
                                            type: boolean
                                      serviceAccountToken:
                                        nullable: true
                                        required:
                                        - path
                                        type: object
                                        properties:
                                          audience:
                                            nullable: true
                                            type: string
                                          expirationSeconds:
                                            nullable: true
                                            type: integer
                                          path:
                                            type: string
                                          user:
                                            nullable: true
                                            type: integer
                            quobyte:
                              nullable: true
                              required:
                              - registry
                              - volume
                              type: object
                              properties:
                                group:
                                  nullable: true
                                  type: string
                                readOnly:
                                  nullable: true
                                  type: boolean
                                registry:
                                  type: string
                                tenant:
                                  nullable: true
                                  type: string
                                user:
                                  nullable: true
                                  type: string
                                volume:
                                  type: string
                            rbd:
                              nullable: true
                              required:
                              - image
                              - monitors
                              type: object
                              properties:
                                fsType:
                                  nullable: true
                                  type: string
                                image:
                                  type: string
                                keyring:
                                  nullable: true
                                  type: string
                                monitors:
                                  maxItems: 64
                                  type: array
                                  items:
                                    type: string
                                pool:
                                  nullable: true
                                  type: string
                                readOnly:
                                  nullable: true
                                  type: boolean
                                secretRef:
                                  nullable: true
                                  type: object
                                  properties:
                                    name:
                                      nullable: true
                                      type: string
                                user:
                                  nullable: true
                                  type: string
                            scaleIO:
                              nullable: true
                              required:
                              - gateway
                              - secretRef
                              - system
                              type: object
                              properties:
                                fsType:
                                  nullable: true
                                  type: string
                                gateway:
                                  type: string
                                protectionDomain:
                                  nullable: true
                                  type: string
                                readOnly:
                                  nullable: true
                                  type: boolean
                                secretRef:
                                  type: object
                                  properties:
                                    name:
                                      nullable: true
                                      type: string
                                sslEnabled:
                                  nullable: true
                                  type: boolean
                                storageMode:
                                  nullable: true
                                  type: string
                                storagePool:
                                  nullable: true
                                  type: string
                                system:
                                  type: string
                                volumeName:
                                  nullable: true
                                  type: string
                            secret:
                              nullable: true
                              type: object
                              properties:
                                defaultMode:
                                  nullable: true
                                  type: integer
                                defaultUser:
                                  nullable: true
                                  type: integer
                                items:
                                  maxItems: 64
                                  nullable: true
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
                                        nullable: true
                                        type: integer
                                      path:
                                        type: string
                                      user:
                                        nullable: true
                                        type: integer
                                optional:
                                  nullable: true
                                  type: boolean
                                secretName:
                                  nullable: true
                                  type: string
                            storageos:
                              nullable: true
                              type: object
                              properties:
                                fsType:
                                  nullable: true
                                  type: string
                                readOnly:
                                  nullable: true
                                  type: boolean
                                secretRef:
                                  nullable: true
                                  type: object
                                  properties:
                                    name:
                                      nullable: true
                                      type: string
                                volumeName:
                                  nullable: true
                                  type: string
                                volumeNamespace:
                                  nullable: true
                                  type: string
                            vsphereVolume:
                              nullable: true
                              required:
                              - volumePath
                              type: object
                              properties:
                                fsType:
                                  nullable: true
                                  type: string
                                storagePolicyID:
                                  nullable: true
                                  type: string
                                storagePolicyName:
                                  nullable: true
                                  type: string
                                volumePath:
                                  type: string
              groups:
                maxItems: 32
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
                x-kubernetes-validations:
                - message: needs at least one group
                  rule: size(self) > 0
                - message: may have at most 100000 members in all; split the work over applications
                  rule: self.map(group, group.count).sum() <= 100000
                description: Groups of like containers, with the operator as their master. Succeeds when every member has
                  exited 0.
                items:
                  required:
                  - resources
                  - name
                  type: object
                  x-kubernetes-validations:
                  - fieldPath: .command
                    message: must name a program, such as [sh, -c, "echo hello"]
                    rule: has(self.command)
                  - fieldPath: .count
                    message: of a gang is at most 5000
                    rule: '!has(self.gang) || !self.gang || self.count <= 5000'
                  - fieldPath: .resources
                    message: cannot be changed; delete the application and apply it again
                    rule: 'has(self.resources) ? has(oldSelf.resources) && self.resources == oldSelf.resources : !has(oldSelf.resources)'
                  - fieldPath: .command
                    message: cannot be changed; delete the application and apply it again
                    rule: 'has(self.command) ? has(oldSelf.command) && self.command == oldSelf.command : !has(oldSelf.command)'
                  - fieldPath: .image
                    message: cannot be changed; delete the application and apply it again
                    rule: 'has(self.image) ? has(oldSelf.image) && self.image == oldSelf.image : !has(oldSelf.image)'
                  - fieldPath: .env
                    message: cannot be changed; delete the application and apply it again
                    rule: 'has(self.env) ? has(oldSelf.env) && self.env == oldSelf.env : !has(oldSelf.env)'
                  - fieldPath: .placement
                    message: cannot be changed; delete the application and apply it again
                    rule: 'has(self.placement) ? has(oldSelf.placement) && self.placement == oldSelf.placement : !has(oldSelf.placement)'
                  - fieldPath: .retries
                    message: cannot be changed; delete the application and apply it again
                    rule: 'has(self.retries) ? has(oldSelf.retries) && self.retries == oldSelf.retries : !has(oldSelf.retries)'
                  - fieldPath: .gang
                    message: cannot be changed; delete the application and apply it again
                    rule: 'has(self.gang) ? has(oldSelf.gang) && self.gang == oldSelf.gang : !has(oldSelf.gang)'
                  properties:
                    resources:
                      required:
                      - memory
                      type: object
                      description: The container's size. The queue is charged this, plus the pod template's sidecars.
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
                    command:
                      maxItems: 1024
                      type: array
                      x-kubernetes-validations:
                      - message: must name a program, such as [sh, -c, "echo hello"]
                        rule: size(self) > 0 && self[0] != ''
                      description: 'The program and its arguments. They reach the process exactly as written: no shell, no
                        $(NAME) expansion.'
                      items:
                        maxLength: 131071
                        pattern: ^[^\x00]*$
                        type: string
                    image:
                      maxLength: 512
                      type: string
                      x-kubernetes-validations:
                      - message: must be an image reference with no white space, such as busybox:1.37
                        rule: self.matches('^[!-~]+$')
                      description: The image. Unset, it is the application's, else the queue's.
                    env:
                      maxItems: 256
                      type: array
                      description: Environment variables.
                      items:
                        required:
                        - name
                        type: object
                        properties:
                          name:
                            description: The variable's name.
                            maxLength: 256
                            type: string
                            x-kubernetes-validations:
                            - message: must be printable ASCII with no '='
                              rule: self.matches('^[ -<>-~]+$')
                            - message: is set by kubeyarn for every container; choose another name
                              rule: '!(self in [''CONTAINER_ID'', ''APPLICATION_ID'', ''APPLICATION_ATTEMPT_ID'', ''MAX_APP_ATTEMPTS'',
                                ''NM_HOST'']) && !self.startsWith(''KUBEYARN_'')'
                          value:
                            default: ''
                            description: Its value, exactly as written. For a secret, use `valueFrom` on `main` in the pod
                              template.
                            maxLength: 131071
                            pattern: ^[^\x00]*$
                            type: string
                    placement:
                      type: object
                      x-kubernetes-validations:
                      - message: needs hosts or racks, or else a node label or exclusions; leave it out to run anywhere
                        rule: has(self.hosts) || has(self.racks) || self.relaxLocality && (has(self.nodeLabel) || has(self.excludeHosts)
                          || has(self.excludeRacks))
                      description: Where it should run. Unset, anywhere.
                      properties:
                        hosts:
                          maxItems: 256
                          minItems: 1
                          type: array
                          description: Names of nodes to run on.
                          items:
                            maxLength: 253
                            minLength: 1
                            type: string
                        racks:
                          maxItems: 256
                          minItems: 1
                          type: array
                          description: Racks to run in. A node's rack is its label topology.kubernetes.io/zone.
                          items:
                            maxLength: 253
                            minLength: 1
                            type: string
                        relaxLocality:
                          default: true
                          description: If true the hosts and racks are a preference; if false the container runs nowhere else.
                          type: boolean
                        excludeHosts:
                          maxItems: 256
                          minItems: 1
                          type: array
                          description: Nodes never to run on.
                          items:
                            maxLength: 253
                            minLength: 1
                            type: string
                        excludeRacks:
                          maxItems: 256
                          minItems: 1
                          type: array
                          description: Racks never to run in.
                          items:
                            maxLength: 253
                            minLength: 1
                            type: string
                        nodeLabel:
                          maxLength: 63
                          type: string
                          x-kubernetes-validations:
                          - message: 'must be the value of a Kubernetes label: letters, digits, ''-'', ''_'' and ''.'''
                            rule: self == '' || self.matches('^[A-Za-z0-9]([-_.A-Za-z0-9]{0,61}[A-Za-z0-9])?$')
                          description: Runs only where the label kubeyarn.io/node-label is this, or if empty is absent. Unset,
                            the application's.
                    name:
                      description: The group's name, unique in the application.
                      maxLength: 63
                      type: string
                      x-kubernetes-validations:
                      - message: must be lower-case letters, digits and '-'
                        rule: self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?$')
                    count:
                      default: 1
                      description: 'How many members, numbered from 0. May change: lowering it releases the highest ones.'
                      type: integer
                      x-kubernetes-validations:
                      - message: must be a whole number from 1 to 100000
                        rule: self >= 1 && self <= 100000
                    retries:
                      default: 0
                      description: How often one member may fail and be run again. Being lost through no fault of its own
                        does not count.
                      type: integer
                      x-kubernetes-validations:
                      - message: must be a whole number from 0 to 1000
                        rule: self >= 0 && self <= 1000
                    gang:
                      type: boolean
                      description: If true its members are granted all together, and hold no room until they can be.
              master:
                required:
                - resources
                type: object
                x-kubernetes-validations:
                - fieldPath: .resources
                  message: cannot be changed; delete the application and apply it again
                  rule: 'has(self.resources) ? has(oldSelf.resources) && self.resources == oldSelf.resources : !has(oldSelf.resources)'
                - fieldPath: .command
                  message: cannot be changed; delete the application and apply it again
                  rule: 'has(self.command) ? has(oldSelf.command) && self.command == oldSelf.command : !has(oldSelf.command)'
                - fieldPath: .image
                  message: cannot be changed; delete the application and apply it again
                  rule: 'has(self.image) ? has(oldSelf.image) && self.image == oldSelf.image : !has(oldSelf.image)'
                - fieldPath: .env
                  message: cannot be changed; delete the application and apply it again
                  rule: 'has(self.env) ? has(oldSelf.env) && self.env == oldSelf.env : !has(oldSelf.env)'
                - fieldPath: .placement
                  message: cannot be changed; delete the application and apply it again
                  rule: 'has(self.placement) ? has(oldSelf.placement) && self.placement == oldSelf.placement : !has(oldSelf.placement)'
                - fieldPath: .serviceAccountName
                  message: cannot be changed; delete the application and apply it again
                  rule: 'has(self.serviceAccountName) ? has(oldSelf.serviceAccountName) && self.serviceAccountName == oldSelf.serviceAccountName
                    : !has(oldSelf.serviceAccountName)'
                description: A master to run as container 1 of each attempt. Exit 0 ends the application; any other fails
                  the attempt.
                properties:
                  resources:
                    required:
                    - memory
                    type: object
                    description: The container's size. The queue is charged this, plus the pod template's sidecars.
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
                  command:
                    maxItems: 1024
                    type: array
                    x-kubernetes-validations:
                    - message: must name a program, such as [sh, -c, "echo hello"]
                      rule: size(self) > 0 && self[0] != ''
                    description: 'The program and its arguments. They reach the process exactly as written: no shell, no $(NAME)
                      expansion.'
                    items:
                      maxLength: 131071
                      pattern: ^[^\x00]*$
                      type: string
                  image:
                    maxLength: 512
                    type: string
                    x-kubernetes-validations:
                    - message: must be an image reference with no white space, such as busybox:1.37
                      rule: self.matches('^[!-~]+$')
                    description: The image. Unset, it is the application's, else the queue's.
                  env:
                    maxItems: 256
                    type: array
                    description: Environment variables.
                    items:
                      required:
                      - name
                      type: object
                      properties:
                        name:
                          description: The variable's name.
                          maxLength: 256
                          type: string
                          x-kubernetes-validations:
                          - message: must be printable ASCII with no '='
                            rule: self.matches('^[ -<>-~]+$')
                          - message: is set by kubeyarn for every container; choose another name
                            rule: '!(self in [''CONTAINER_ID'', ''APPLICATION_ID'', ''APPLICATION_ATTEMPT_ID'', ''MAX_APP_ATTEMPTS'',
                              ''NM_HOST'']) && !self.startsWith(''KUBEYARN_'')'
                        value:
                          default: ''
                          description: Its value, exactly as written. For a secret, use `valueFrom` on `main` in the pod template.
                          maxLength: 131071
                          pattern: ^[^\x00]*$
                          type: string
                  placement:
                    type: object
                    x-kubernetes-validations:
                    - message: needs hosts or racks, or else a node label or exclusions; leave it out to run anywhere
                      rule: has(self.hosts) || has(self.racks) || self.relaxLocality && (has(self.nodeLabel) || has(self.excludeHosts)
                        || has(self.excludeRacks))
                    description: Where it should run. Unset, anywhere.
                    properties:
                      hosts:
                        maxItems: 256
                        minItems: 1
                        type: array
                        description: Names of nodes to run on.
                        items:
                          maxLength: 253
                          minLength: 1
                          type: string
                      racks:
                        maxItems: 256
                        minItems: 1
                        type: array
                        description: Racks to run in. A node's rack is its label topology.kubernetes.io/zone.
                        items:
                          maxLength: 253
                          minLength: 1
                          type: string
                      relaxLocality:
                        default: true
                        description: If true the hosts and racks are a preference; if false the container runs nowhere else.
                        type: boolean
                      excludeHosts:
                        maxItems: 256
                        minItems: 1
                        type: array
                        description: Nodes never to run on.
                        items:
                          maxLength: 253
                          minLength: 1
                          type: string
                      excludeRacks:
                        maxItems: 256
                        minItems: 1
                        type: array
                        description: Racks never to run in.
                        items:
                          maxLength: 253
                          minLength: 1
                          type: string
                      nodeLabel:
                        maxLength: 63
                        type: string
                        x-kubernetes-validations:
                        - message: 'must be the value of a Kubernetes label: letters, digits, ''-'', ''_'' and ''.'''
                          rule: self == '' || self.matches('^[A-Za-z0-9]([-_.A-Za-z0-9]{0,61}[A-Za-z0-9])?$')
                        description: Runs only where the label kubeyarn.io/node-label is this, or if empty is absent. Unset,
                          the application's.
                  serviceAccountName:
                    maxLength: 253
                    type: string
                    x-kubernetes-validations:
                    - message: 'must be the name of a Kubernetes object: lower-case letters, digits, ''-'' and ''.'''
                      rule: self.matches('^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$')
                    description: The master's service account, with the queue's leave. Unset, the pod template's, else the
                      chart's.
              unmanaged:
                default: false
                description: If true the master is outside the cluster, or is a person with kubectl. It ends by `finish` or
                  `kill`.
                type: boolean
              protocol:
                default: Kubernetes
                description: 'How the master talks: `Kubernetes` makes and watches YarnContainers, `Hadoop` calls the AM protocol.'
                maxLength: 32
                type: string
                x-kubernetes-validations:
                - message: must be Kubernetes or Hadoop
                  rule: self in ['Kubernetes', 'Hadoop']
              maxAttempts:
                type: integer
                x-kubernetes-validations:
                - message: must be a whole number from 1 to 1000
                  rule: self >= 1 && self <= 1000
                description: How many attempts may fail. Unset, the operator's default; above its limit, that limit.
              attemptFailuresValidityInterval:
                maxLength: 32
                x-kubernetes-int-or-string: true
                x-kubernetes-validations:
                - message: 'must be above zero: a number of seconds, or a duration such as 90s, 1h30m or 7d'
                  rule: 'type(self) == int ? self > 0 : self.matches(''^([0-9]{1,5}d)?([0-9]{1,7}h)?([0-9]{1,8}m)?([0-9]{1,10}s)?$'')
                    && self.matches(''[1-9]'')'
                description: Only attempts that failed within this time count towards `maxAttempts`. Unset, all do.
              keepContainersAcrossAttempts:
                type: boolean
                description: If true, running containers outlive a failed attempt. Unset, they end with it.
              priority:
                maximum: 2147483647
                minimum: 0
                type: integer
                description: In its queue the larger is served first. Unset, the queue's default. May change.
              lifetime:
                maxLength: 32
                x-kubernetes-int-or-string: true
                x-kubernetes-validations:
                - message: 'must be above zero: a number of seconds, or a duration such as 90s, 1h30m or 7d'
                  rule: 'type(self) == int ? self > 0 : self.matches(''^([0-9]{1,5}d)?([0-9]{1,7}h)?([0-9]{1,8}m)?([0-9]{1,10}s)?$'')
                    && self.matches(''[1-9]'')'
                description: It is killed this long after its creation, time in the queue included. Unset, the queue's default.
                  May change.
              ttlAfterFinished:
                maxLength: 32
                x-kubernetes-int-or-string: true
                x-kubernetes-validations:
                - message: 'must be above zero: a number of seconds, or a duration such as 90s, 1h30m or 7d'
                  rule: 'type(self) == int ? self > 0 : self.matches(''^([0-9]{1,5}d)?([0-9]{1,7}h)?([0-9]{1,8}m)?([0-9]{1,10}s)?$'')
                    && self.matches(''[1-9]'')'
                description: It is deleted this long after its end. Unset, it stays. May change.
              applicationName:
                maxLength: 4096
                type: string
                description: Its name in Hadoop's reports. Unset, the resource's.
              userName:
                pattern: ^[A-Za-z0-9_][-A-Za-z0-9_.@$]{0,127}$
                type: string
                description: The HADOOP_USER_NAME of its Hadoop containers. It gives no right here. Unset, the end of its
                  owner's name.
              acls:
                type: object
                description: Who has access over RPC, besides its owner, admins and those whom Kubernetes lets get or patch
                  it.
                properties:
                  view:
                    maxLength: 16384
                    type: string
                    description: 'Who else may read its reports: users, a space, then groups, each separated by commas. `*`
                      is everybody.'
                  modify:
                    maxLength: 16384
                    type: string
                    description: Who else may kill it and signal its containers, in the same form.
              applicationType:
                default: YARN
                description: What kind of application it is, for people and tools.
                maxLength: 256
                minLength: 1
                type: string
              tags:
                maxItems: 10
                type: array
                description: Tags, for people and tools.
                items:
                  maxLength: 100
                  type: string
              report:
                type: object
                description: What the master has to say about itself; it shows in the status. May change.
                properties:
                  progress:
                    type: number
                    description: Progress from 0 to 1. Other values are clamped.
                  host:
                    maxLength: 253
                    type: string
                    description: Where the master listens. Unset, its pod's address.
                  port:
                    type: integer
                    x-kubernetes-validations:
                    - message: must be a whole number from 1 to 65535
                      rule: self >= 1 && self <= 65535
                    description: The port it listens on.
                  trackingUrl:
                    maxLength: 2048
                    type: string
                    description: The address of its own web page.
              kill:
                default: false
                description: Set it to kill the application. Cannot be taken back.
                type: boolean
              finish:
                required:
                - finalStatus
                type: object
                description: Set by the master to end the application as FINISHED, with no retry. Cannot be changed once set.
                properties:
                  finalStatus:
                    description: The application's final status.
                    enum:
                    - SUCCEEDED
                    - FAILED
                    - KILLED
                    - ENDED
                    type: string
                  diagnostics:
                    default: ''
                    description: Why, for people.
                    maxLength: 65536
                    type: string
          status:
            description: What has become of it.
            required:
            - applicationId
            - state
            - finalStatus
            - conditions
            type: object
            properties:
              applicationId:
                description: YARN's id of the application.
                type: string
              user:
                type: string
                description: 'Its owner: who submitted it over RPC, or else `system:namespace:` and its namespace.'
              queue:
                type: string
                description: The YarnQueue that it is in.
              mappedFrom:
                type: string
                description: '`spec.queue`, if a mapping chose another.'
              moveRefusal:
                type: string
                description: Why it has not moved to `spec.queue`.
              inherited:
                type: object
                description: What it took from its queue when it entered. Later edits to the queue do not change these.
                properties:
                  priority:
                    type: integer
                    description: The queue's default priority.
                  defaultLifetime:
                    type: integer
                    description: Its default lifetime, in seconds.
                  maxLifetime:
                    type: integer
                    description: Its longest lifetime, in seconds.
                  nodeLabel:
                    type: string
                    description: The first queue's default node label.
                  image:
                    type: string
                    description: The first queue's image, once the application has moved.
              priority:
                type: integer
                description: The priority in force.
              lifetimeSeconds:
                type: integer
                description: The lifetime in force.
              state:
                description: Its state. FINISHED, FAILED and KILLED are final.
                enum:
                - NEW
                - NEW_SAVING
                - SUBMITTED
                - ACCEPTED
                - RUNNING
                - FINISHED
                - FAILED
                - KILLED
                type: string
              finalStatus:
                enum:
                - UNDEFINED
                - SUCCEEDED
                - FAILED
                - KILLED
                - ENDED
                type: string
                description: Its result; UNDEFINED while it lives.
              diagnostics:
                description: Why it waits, or how it or its last attempt ended.
                type: string
              lastAttemptFailure:
                type: string
                description: Why the attempt before this one failed, while the application lives.
              progress:
                description: From 0 to 1.
                type: number
              applicationType:
                description: '`spec.applicationType`, cut to 20 characters.'
                type: string
              tags:
                type: array
                description: '`spec.tags`, in lower case.'
                items:
                  type: string
              attempt:
                type: integer
                description: The number of the current attempt, from 1. A refused application has none.
              attemptId:
                type: string
                description: YARN's id of that attempt.
              attemptState:
                enum:
                - SCHEDULED
                - ALLOCATED
                - LAUNCHED
                - RUNNING
                - FINISHING
                - FINISHED
                - FAILED
                - KILLED
                type: string
                description: The state of that attempt.
              attemptStartTime:
                format: date-time
                type: string
                description: When that attempt began.
              earlierAttempts:
                type: array
                description: The last 20 attempts before it.
                items:
                  required:
                  - attempt
                  - master
                  - diagnostics
                  type: object
                  properties:
                    attempt:
                      description: Its number.
                      type: integer
                    master:
                      type: object
                      description: Its master.
                      properties:
                        containerId:
                          type: string
                          description: The master's container.
                        host:
                          type: string
                          description: Where it listens.
                        port:
                          type: integer
                          description: The port it listens on.
                        trackingUrl:
                          type: string
                          description: The address of its own web page.
                    diagnostics:
                      description: Why it failed, cut to 2048 characters.
                      type: string
                    startTime:
                      format: date-time
                      type: string
                      description: When it began.
                    finishTime:
                      format: date-time
                      type: string
                      description: When it failed.
              maxAttempts:
                description: The limit in force.
                type: integer
              attemptFailureTimes:
                type: array
                description: When the attempts that count towards it ended.
                items:
                  format: date-time
                  type: string
              master:
                type: object
                description: The current master.
                properties:
                  containerId:
                    type: string
                    description: The master's container.
                  host:
                    type: string
                    description: Where it listens.
                  port:
                    type: integer
                    description: The port it listens on.
                  trackingUrl:
                    type: string
                    description: The address of its own web page.
              maxContainer:
                required:
                - memory
                - vcores
                type: object
                description: The most memory and vcores that one container may ask for.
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
              headroom:
                required:
                - memory
                - vcores
                type: object
                description: How much more it could be granted, while it has a master of the Kubernetes protocol. At most
                  5 seconds old.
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
              containers:
                type: object
                description: How many containers are in each state, over all attempts.
                properties:
                  pending:
                    description: Waiting for room in the queue.
                    type: integer
                  allocated:
                    description: Granted, but not yet running.
                    type: integer
                  running:
                    description: Running.
                    type: integer
                  succeeded:
                    description: Ended with exit status 0.
                    type: integer
                  failed:
                    description: Ended through their own fault.
                    type: integer
                  aborted:
                    description: Ended through no fault of their own.
                    type: integer
              resourceSeconds:
                additionalProperties:
                  type: integer
                type: object
                description: 'What its ended containers held, times how long: MB-seconds of memory, vcore-seconds and so on.'
              preemptedResourceSeconds:
                additionalProperties:
                  type: integer
                type: object
                description: The part of that which was held by containers that were preempted.
              preempted:
                required:
                - masters
                - tasks
                - resources
                type: object
                description: The containers that were preempted.
                properties:
                  masters:
                    description: How many masters.
                    type: integer
                  tasks:
                    description: How many others.
                    type: integer
                  resources:
                    required:
                    - memory
                    - vcores
                    type: object
                    description: What they held, in all.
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
              endingsCounted:
                description: The highest `endingNumber` of a YarnContainer that these counts include.
                type: integer
              groups:
                type: array
                description: The progress of each group.
                items:
                  required:
                  - name
                  - succeeded
                  - succeededIndexes
                  type: object
                  properties:
                    name:
                      description: The group's name.
                      type: string
                    succeeded:
                      description: How many of its members have exited 0.
                      type: integer
                    succeededIndexes:
                      description: Which ones, as ranges such as 0-3,7.
                      type: string
              launchTime:
                format: date-time
                type: string
                description: When the current attempt became RUNNING.
              finishTime:
                format: date-time
                type: string
                description: When the application ended.
              retired:
                type: boolean
                description: True once it has ended and left the operator's memory. RPC, REST and the pages then no longer
                  show it.
              observedGeneration:
                description: The generation of the spec that this status answers.
                type: integer
              conditions:
                description: Accepted, Running and Finished. Finished is true in every final state.
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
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
        required:
        - spec
