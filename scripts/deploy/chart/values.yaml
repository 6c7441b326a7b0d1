# Required: your image, with its tag. It is Millrace's with your DAGs and their packages added.
image: ""
imagePullPolicy: IfNotPresent
imagePullSecrets: []

# Required: the name of a Secret with the keys database-url and secret-key.
existingSecret: ""

# The address at which people reach the console, for links and cookies.
baseUrl: ""

# For every container but those of the Kubernetes executor, written as in a manifest.
env: []
envFrom: []

podSecurityContext:
  runAsNonRoot: true
  runAsUser: 1000
  runAsGroup: 1000
  seccompProfile:
    type: RuntimeDefault
securityContext:
  allowPrivilegeEscalation: false
  # /tmp can be written to.
  readOnlyRootFilesystem: true
  capabilities:
    drop: [ALL]

# Each of these four also takes volumes, volumeMounts, sidecars, nodeSelector, tolerations, affinity and podAnnotations.
migration:
  timeoutSeconds: 1800
  resources: {}

scheduler:
  replicas: 1
  terminationGracePeriodSeconds: 60
  # For a cloud identity, which callbacks use, and with which the jobs of deferred tasks are cancelled.
  serviceAccountAnnotations: {}
  resources:
    requests: { cpu: 100m, memory: 256Mi }

worker:
  replicas: 1
  slots: 16
  # Empty is every queue.
  queues: []
  # How long running tasks have to end when a worker is replaced. Past it, their tries fail.
  terminationGracePeriodSeconds: 3600
  serviceAccountAnnotations: {}
  resources:
    requests: { cpu: 500m, memory: 1Gi }

webserver:
  replicas: 1
  port: 8080
  terminationGracePeriodSeconds: 30
  resources:
    requests: { cpu: 100m, memory: 256Mi }

kubernetes:
  # Lets workers manage pods in this namespace, and take the tasks that have executor: "kubernetes".
  # Schedulers may then delete pods.
  enabled: false
  startTimeoutSeconds: 300
  # The pods of those tasks. It also takes env, envFrom, serviceAccountName and the fields listed above.
  pod:
    resources:
      requests: { cpu: 250m, memory: 384Mi }

ingress:
  enabled: false
  className: ""
  annotations: {}
  # The Secret with the certificate for baseUrl's host.
  tlsSecret: ""
  # How many proxies a request passes on its way in.
  trustedProxies: 1
