{{- if .Values.kroki.enabled }}
{{- $this := list . "kroki" }}
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "umlbot.metadata" $this | nindent 2 }}
spec:
  selector:
    matchLabels: {{- include "umlbot.labels" $this | nindent 6 }}
  template:
    metadata:
      labels: {{- include "umlbot.labels" $this | nindent 8 }}
    spec:
      {{- include "umlbot.pod" 1001 | nindent 6 }}
      containers:
        - name: kroki
          image: {{ .Values.kroki.image }}
          env:
            - {name: KROKI_SAFE_MODE, value: SECURE}
          ports:
            - {name: http, containerPort: 8000}
          readinessProbe:
            httpGet: {path: /health, port: http}
          resources: {{ toJson .Values.kroki.resources }}
          securityContext: {{- include "umlbot.confined" . | nindent 12 }}
---
apiVersion: v1
kind: Service
metadata: {{- include "umlbot.metadata" $this | nindent 2 }}
spec:
  selector: {{- include "umlbot.labels" $this | nindent 4 }}
  ports:
    - {name: http, port: 8000}
---
# It runs what people wrote, so it may reach nothing.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "umlbot.metadata" $this | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "umlbot.labels" $this | nindent 6 }}
  policyTypes: [Ingress, Egress]
  ingress: {{- include "umlbot.fromOurPods" . | nindent 4 }}
{{- end }}
