description: Gantt chart of a small project in three phases
diagram:
  type: gantt
  title: Project plan
  working_days: true
  sections:
    - Preparation
    - Delivery
    - Launch
  tasks:
    - {name: Agree on goals, section: Preparation, duration: 5}
    - {name: Design, section: Preparation, duration: 10}
    - {name: Build, section: Delivery, duration: 20}
    - {name: Test, section: Delivery, duration: 10}
    - {name: Train users, section: Launch, duration: 5}
    - {name: Go live, section: Launch, milestone: true}
  dependencies:
    - {source: Agree on goals, target: Design}
    - {source: Design, target: Build}
    - {source: Build, target: Test}
    - {source: Build, target: Train users}
    - {source: Test, target: Go live}
    - {source: Train users, target: Go live}
