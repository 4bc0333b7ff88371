description: "Flowchart of a sale, from the enquiry to the invoice"
keywords: [sales, lead qualification, quotation process]
diagram:
  type: flowchart
  title: Sales
  lanes:
    - Customer
    - Sales
    - Finance
  nodes:
    - {name: Need arises, kind: initial, lane: Customer}
    - {name: Send enquiry, lane: Customer}
    - {name: Qualify lead, lane: Sales}
    - {name: Send quote, lane: Sales}
    - {name: "Accepted?", kind: decision, lane: Customer}
    - {name: Confirm order, lane: Sales}
    - {name: Send invoice, lane: Finance}
    - {name: Deal won, kind: final, lane: Finance}
    - {name: Deal lost, kind: final, lane: Customer}
  flows:
    - {source: Need arises, target: Send enquiry}
    - {source: Send enquiry, target: Qualify lead}
    - {source: Qualify lead, target: Send quote}
    - {source: Send quote, target: "Accepted?"}
    - {source: "Accepted?", target: Confirm order, guard: yes}
    - {source: Confirm order, target: Send invoice}
    - {source: Send invoice, target: Deal won}
    - {source: "Accepted?", target: Deal lost, guard: no}
