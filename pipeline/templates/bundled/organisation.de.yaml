description: Organigramm einer kleinen Firma
diagram:
  type: mindmap
  title: Organisation
  form: organisation
  topics:
    - {name: Geschäftsführung}
    - {name: Produkt, parent: Geschäftsführung}
    - {name: Entwicklung, parent: Produkt}
    - {name: Design, parent: Produkt}
    - {name: Markt, parent: Geschäftsführung}
    - {name: Vertrieb, parent: Markt}
    - {name: Support, parent: Markt}
    - {name: Verwaltung, parent: Geschäftsführung}
    - {name: Finanzen, parent: Verwaltung}
    - {name: Personal, parent: Verwaltung}
