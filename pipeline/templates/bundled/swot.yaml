description: "Mind map of strengths, weaknesses, opportunities and threats"
diagram:
  type: mindmap
  title: SWOT
  topics:
    - {name: Our position}
    - {name: Strengths, parent: Our position}
    - {name: Weaknesses, parent: Our position}
    - {name: Opportunities, parent: Our position}
    - {name: Threats, parent: Our position}
