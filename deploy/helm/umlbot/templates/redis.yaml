{{- if .Values.redis.enabled }}
{{- $this := list . "redis" }}
apiVersion: apps/v1
kind: StatefulSet
metadata: {{- include "umlbot.metadata" $this | nindent 2 }}
spec:
  serviceName: {{ include "umlbot.name" $this }}
  selector:
    matchLabels: {{- include "umlbot.labels" $this | nindent 6 }}
  template:
    metadata:
      labels: {{- include "umlbot.labels" $this | nindent 8 }}
    spec:
      {{- include "umlbot.pod" 999 | nindent 6 }}
      containers:
        - name: redis
          image: {{ .Values.redis.image }}
          args:
            - --appendonly
            - "yes"
            - --appendfsync
            - always
            - --maxmemory-policy
            - noeviction
            - --requirepass
            - $(REDISCLI_AUTH)
          env:
            - name: REDISCLI_AUTH
              valueFrom:
                secretKeyRef: {name: {{ quote .Values.secretName }}, key: REDIS_PASSWORD}
          ports:
            - {name: redis, containerPort: 6379}
          readinessProbe:
            exec:
              command: [sh, -c, redis-cli ping | grep -q PONG]
            periodSeconds: 5
            timeoutSeconds: 4
          resources: {{ toJson .Values.redis.resources }}
          securityContext:
            {{- include "umlbot.confined" . | nindent 12 }}
            readOnlyRootFilesystem: true
          volumeMounts:
            - {name: data, mountPath: /data}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        {{- with .Values.redis.storageClassName }}
        storageClassName: {{ . }}
        {{- end }}
        resources:
          requests: {storage: {{ .Values.redis.storage }}}
---
apiVersion: v1
kind: Service
metadata: {{- include "umlbot.metadata" $this | nindent 2 }}
spec:
  selector: {{- include "umlbot.labels" $this | nindent 4 }}
  ports:
    - {name: redis, port: 6379}
---
# Whoever can write to this Redis can run code in the workers.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "umlbot.metadata" $this | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "umlbot.labels" $this | nindent 6 }}
  policyTypes: [Ingress]
  ingress: {{- include "umlbot.fromOurPods" . | nindent 4 }}
{{- end }}
