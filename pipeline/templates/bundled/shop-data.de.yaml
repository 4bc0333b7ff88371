description: "ER-Diagramm mit Kunden, Bestellungen und Produkten"
diagram:
  type: er
  title: Shop
  entities:
    - {name: Kunde, attributes: [{name: id, type: int, primary_key: true}, {name: name, type: text}]}
    - {name: Bestellung, attributes: [{name: id, type: int, primary_key: true}, {name: kunde_id, type: int, foreign_key: true}]}
    - {name: Position, attributes: [{name: id, type: int, primary_key: true}, {name: bestellung_id, type: int, foreign_key: true}, {name: produkt_id, type: int, foreign_key: true}, {name: menge, type: int}]}
    - {name: Produkt, attributes: [{name: id, type: int, primary_key: true}, {name: preis, type: decimal}]}
  relationships:
    - {source: Kunde, target: Bestellung, label: erteilt}
    - {source: Bestellung, target: Position, label: enthält, target_multiplicity: 1..*}
    - {source: Produkt, target: Position, label: steht in}
