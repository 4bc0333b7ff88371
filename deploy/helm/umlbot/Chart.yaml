apiVersion: v2
name: umlbot
description: From a discussion in Slack or Telegram to a reviewed UML diagram
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.30.0-0"
