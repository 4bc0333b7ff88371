description: "Flowchart of hiring, from the application to the first day"
keywords: [human resources, HR process, hiring, recruiting, recruitment, job application]
diagram:
  type: flowchart
  title: Hiring
  lanes:
    - Candidate
    - HR
    - Hiring manager
  nodes:
    - {name: Job is posted, kind: initial, lane: HR}
    - {name: Send application, lane: Candidate}
    - {name: Screen application, lane: HR}
    - {name: Hold interview, lane: Hiring manager}
    - {name: "Good fit?", kind: decision, lane: Hiring manager}
    - {name: Make offer, lane: HR}
    - {name: Sign contract, lane: Candidate}
    - {name: Prepare first day, lane: HR}
    - {name: Hired, kind: final, lane: HR}
    - {name: Send rejection, lane: Hiring manager}
    - {name: Not hired, kind: final, lane: Hiring manager}
  flows:
    - {source: Job is posted, target: Send application}
    - {source: Send application, target: Screen application}
    - {source: Screen application, target: Hold interview}
    - {source: Hold interview, target: "Good fit?"}
    - {source: "Good fit?", target: Make offer, guard: yes}
    - {source: Make offer, target: Sign contract}
    - {source: Sign contract, target: Prepare first day}
    - {source: Prepare first day, target: Hired}
    - {source: "Good fit?", target: Send rejection, guard: no}
    - {source: Send rejection, target: Not hired}
