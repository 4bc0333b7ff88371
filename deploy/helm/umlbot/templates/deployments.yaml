{{- $settings := deepCopy .Values.settings }}
{{- with .Values.publicUrl }}
{{- $_ := set $settings "UMLBOT_PUBLIC_URL" . }}
{{- end }}
{{- if .Values.kroki.enabled }}
{{- $_ := set $settings "UMLBOT_KROKI_URL" (printf "http://%s:8000" (include "umlbot.name" (list . "kroki"))) }}
{{- end }}
{{- range $role := list "gateway" "worker" }}
{{- $own := get $.Values $role }}
{{- $this := list $ $role }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "umlbot.metadata" $this | nindent 2 }}
spec:
  replicas: {{ $own.replicas }}
  selector:
    matchLabels: {{- include "umlbot.labels" $this | nindent 6 }}
  template:
    metadata:
      labels: {{- include "umlbot.labels" $this | nindent 8 }}
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "3000"
    spec:
      {{- include "umlbot.pod" 10001 | nindent 6 }}
      terminationGracePeriodSeconds: {{ $.Values.terminationGracePeriodSeconds }}
      imagePullSecrets: {{ toJson $.Values.image.pullSecrets }}
      containers:
        - name: {{ $role }}
          image: {{ required "Set image.repository to where you pushed the image." $.Values.image.repository }}:{{ $.Values.image.tag | default $.Chart.AppVersion }}
          args: [serve, --role, {{ $role }}]
          envFrom:
            - secretRef: {name: {{ quote $.Values.secretName }}}
          env:
            # As in the image, whatever a Secret made from a .env says.
            - {name: UMLBOT_HOST, value: 0.0.0.0}
            - {name: UMLBOT_PORT, value: "3000"}
            - {name: UMLBOT_DATA_DIR, value: /data}
            {{- range $name, $value := $settings }}
            - name: {{ $name }}
              {{- /* As JSON, since Helm would print 2000000 as 2e+06. */}}
              value: {{ kindIs "string" $value | ternary $value (toJson $value) | quote }}
            {{- end }}
            {{- if $.Values.redis.enabled }}
            - name: REDIS_PASSWORD
              valueFrom:
                secretKeyRef: {name: {{ quote $.Values.secretName }}, key: REDIS_PASSWORD}
            - name: UMLBOT_REDIS_URL
              value: redis://:$(REDIS_PASSWORD)@{{ include "umlbot.name" (list $ "redis") }}:6379/0
            {{- end }}
            {{- if and (eq $role "gateway") (gt (int $own.replicas) 1) }}
            # A one-time token would work at one gateway only.
            - name: UMLBOT_ADMIN_TOKEN
              valueFrom:
                secretKeyRef: {name: {{ quote $.Values.secretName }}, key: UMLBOT_ADMIN_TOKEN}
            {{- end }}
          ports:
            - {name: http, containerPort: 3000}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 90
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 10
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
            timeoutSeconds: 4
          {{- if eq $role "gateway" }}
          lifecycle:
            # Requests keep coming until the ingress has learned of the stop.
            preStop:
              sleep: {seconds: 5}
          {{- end }}
          resources: {{ toJson $own.resources }}
          securityContext:
            {{- include "umlbot.confined" . | nindent 12 }}
            readOnlyRootFilesystem: true
          volumeMounts:
            - {name: cache, mountPath: /data}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: cache, emptyDir: {}}
        - {name: tmp, emptyDir: {}}
{{- end }}
---
apiVersion: v1
kind: Service
metadata: {{- include "umlbot.metadata" (list . "gateway") | nindent 2 }}
spec:
  selector: {{- include "umlbot.labels" (list . "gateway") | nindent 4 }}
  ports:
    - {name: http, port: 3000, targetPort: http}
