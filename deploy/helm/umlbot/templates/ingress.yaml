{{- if .Values.ingress.enabled }}
{{- $url := required "The ingress needs publicUrl." .Values.publicUrl | urlParse }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "umlbot.metadata" (list . "gateway") | nindent 2 }}
  annotations: {{ toJson .Values.ingress.annotations }}
spec:
  {{- with .Values.ingress.className }}
  ingressClassName: {{ . }}
  {{- end }}
  {{- with .Values.ingress.tlsSecretName }}
  tls:
    - {hosts: [{{ $url.hostname }}], secretName: {{ . }}}
  {{- end }}
  rules:
    - host: {{ $url.hostname }}
      http:
        paths:
          {{- /* Health and metrics stay inside the cluster. */}}
          {{- range list "slack" "telegram" (ternary "admin" "" .Values.ingress.console) | compact }}
          - path: {{ trimSuffix "/" $url.path }}/{{ . }}
            pathType: Prefix
            backend:
              service:
                name: {{ include "umlbot.name" (list $ "gateway") }}
                port: {name: http}
          {{- end }}
{{- end }}
