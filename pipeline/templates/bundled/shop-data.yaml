description: "ER diagram of customers, orders and products"
diagram:
  type: er
  title: Shop
  entities:
    - {name: Customer, attributes: [{name: id, type: int, primary_key: true}, {name: name, type: text}]}
    - {name: Order, attributes: [{name: id, type: int, primary_key: true}, {name: customer_id, type: int, foreign_key: true}]}
    - {name: Order line, attributes: [{name: id, type: int, primary_key: true}, {name: order_id, type: int, foreign_key: true}, {name: product_id, type: int, foreign_key: true}, {name: quantity, type: int}]}
    - {name: Product, attributes: [{name: id, type: int, primary_key: true}, {name: price, type: decimal}]}
  relationships:
    - {source: Customer, target: Order, label: places}
    - {source: Order, target: Order line, label: contains, target_multiplicity: 1..*}
    - {source: Product, target: Order line, label: appears in}
