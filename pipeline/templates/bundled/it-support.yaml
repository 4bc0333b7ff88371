description: "Flowchart of a ticket, from the report to its closing"
keywords: [IT support, help desk, service desk, support ticket, support process, ticket handling, incident management, technical support]
diagram:
  type: flowchart
  title: IT support
  lanes:
    - User
    - Service desk
    - Specialist
  nodes:
    - {name: Problem occurs, kind: initial, lane: User}
    - {name: Report problem, lane: User}
    - {name: Log ticket, lane: Service desk}
    - {name: "Known fix?", kind: decision, lane: Service desk}
    - {name: Find the cause, lane: Specialist}
    - {name: Apply fix, lane: Service desk}
    - {name: "Solved?", kind: decision, lane: User}
    - {name: Close ticket, lane: Service desk}
    - {name: Ticket closed, kind: final, lane: Service desk}
  flows:
    - {source: Problem occurs, target: Report problem}
    - {source: Report problem, target: Log ticket}
    - {source: Log ticket, target: "Known fix?"}
    - {source: "Known fix?", target: Apply fix, guard: yes}
    - {source: "Known fix?", target: Find the cause, guard: no}
    - {source: Find the cause, target: Apply fix}
    - {source: Apply fix, target: "Solved?"}
    - {source: "Solved?", target: Close ticket, guard: yes}
    - {source: "Solved?", target: Log ticket, guard: no}
    - {source: Close ticket, target: Ticket closed}
