image:
  # Build the Dockerfile, and push it to a registry of yours.
  repository: ""
  # Empty: the chart's appVersion.
  tag: ""
  pullSecrets: []

# An existing Secret whose keys become variables: tokens, API keys, UMLBOT_ADMIN_TOKEN, and
# REDIS_PASSWORD for the bundled Redis or UMLBOT_REDIS_URL for your own.
secretName: umlbot

# Variables that are no secret.
settings:
  UMLBOT_LOG_FORMAT: json

# Such as https://example.org/umlbot. The ingress takes its host and sub-path from it.
publicUrl: ""

gateway:
  replicas: 2
  resources:
    requests: {cpu: 100m, memory: 256Mi}
    limits: {memory: 1Gi}

worker:
  replicas: 2
  resources:
    requests: {cpu: 500m, memory: 512Mi}
    limits: {memory: 3Gi}

# Keep it above UMLBOT_SHUTDOWN_SECONDS plus 15.
terminationGracePeriodSeconds: 30

ingress:
  enabled: false
  className: ""
  annotations: {}
  tlsSecretName: ""
  # Also lets /admin through.
  console: false

redis:
  enabled: true
  image: redis:7.2-alpine
  storage: 8Gi
  storageClassName: ""
  resources:
    requests: {cpu: 100m, memory: 512Mi}

kroki:
  enabled: false
  # 0.32.1 or later: earlier ones can be made to run code.
  image: yuzutech/kroki:0.32.1
  resources:
    requests: {cpu: 100m, memory: 512Mi}
    limits: {memory: 2Gi}
