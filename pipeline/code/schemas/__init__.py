"""SQL, OpenAPI, JSON Schema, Compose and Kubernetes files as diagrams."""
