{{/* These take a list of the root context and a component's name. */}}

{{- define "umlbot.name" -}}
{{ (first .).Release.Name | trunc 40 | trimSuffix "-" }}-{{ last . }}
{{- end }}

{{- define "umlbot.labels" -}}
app.kubernetes.io/name: umlbot
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{- define "umlbot.metadata" -}}
name: {{ include "umlbot.name" . }}
labels: {{- include "umlbot.labels" . | nindent 2 }}
{{- end }}

{{/* Takes the user id. */}}
{{- define "umlbot.pod" -}}
automountServiceAccountToken: false
# A Service named umlbot would otherwise set UMLBOT_PORT to an address.
enableServiceLinks: false
securityContext:
  runAsNonRoot: true
  runAsUser: {{ . }}
  fsGroup: {{ . }}
  seccompProfile: {type: RuntimeDefault}
{{- end }}

{{- define "umlbot.confined" -}}
allowPrivilegeEscalation: false
capabilities: {drop: [ALL]}
{{- end }}

{{/* Takes the root context. */}}
{{- define "umlbot.fromOurPods" -}}
- from:
    {{- range $role := list "gateway" "worker" }}
    - podSelector:
        matchLabels: {{- include "umlbot.labels" (list $ $role) | nindent 10 }}
    {{- end }}
{{- end }}
