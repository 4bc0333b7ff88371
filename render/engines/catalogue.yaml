# The types that Kroki serves. `language` is the engine's, where it differs from the type's name.
# `names` are other words and file endings for it. `opening` finds it in source without a name.
class:
  language: plantuml
  example: |
    @startuml
    class Order {
      +total(): Money
    }
    Customer "1" -- "*" Order : places
    @enduml
sequence:
  language: plantuml
  example: |
    @startuml
    actor Customer
    Customer -> Shop : order()
    Shop --> Customer : receipt
    @enduml
activity:
  language: plantuml
  example: |
    @startuml
    start
    :Check stock;
    if (In stock?) then (yes)
      :Ship;
    else (no)
      :Reorder;
    endif
    stop
    @enduml
usecase:
  language: plantuml
  example: |
    @startuml
    actor Customer
    Customer --> (Place order)
    Customer --> (Track parcel)
    @enduml
state:
  language: plantuml
  example: |
    @startuml
    [*] --> Open
    Open --> Paid : pay
    Paid --> [*]
    @enduml
component:
  language: plantuml
  example: |
    @startuml
    [Web shop] --> [Payments] : charges
    [Web shop] --> [Stock]
    @enduml
deployment:
  language: plantuml
  example: |
    @startuml
    node Server {
      artifact shop.jar
    }
    database Orders
    Server --> Orders
    @enduml
object:
  language: plantuml
  example: |
    @startuml
    object order {
      total = 42
    }
    object customer
    customer --> order
    @enduml
plantuml:
  names: [puml, pu, iuml, wsd, uml]
  example: |
    @startmindmap
    * Shop
    ** Catalogue
    ** Checkout
    @endmindmap
c4plantuml:
  language: plantuml
  names: [c4]
  example: |
    @startuml
    !include <C4/C4_Context>
    Person(customer, "Customer")
    System(shop, "Shop", "Sells books")
    Rel(customer, shop, "Orders from")
    @enduml
mermaid:
  names: [mmd, flowchart, gantt, mindmap, er, architecture]
  example: |
    flowchart LR
      order[Order] --> stock{In stock?}
      stock -->|yes| ship[Ship]
      stock -->|no| reorder[Reorder]
graphviz:
  names: [dot, gv]
  opening: '(?i:(?:strict\s+)?(?:di)?graph(?:\s+\w+|\s*"[^"\n]*")?\s*\{)'
  example: |
    digraph {
      rankdir=LR
      Order -> Payment [label="needs"]
      Payment -> Shipment
    }
d2:
  example: |
    direction: right
    customer: Customer {shape: person}
    customer -> shop: orders
    shop -> warehouse: reserves
umlet:
  names: [uxf]
  opening: '<diagram\b|<umlet_diagram\b'
  example: |
    <diagram program="umlet" version="15.1">
      <zoom_level>10</zoom_level>
      <element>
        <id>UMLClass</id>
        <coordinates><x>20</x><y>20</y><w>160</w><h>70</h></coordinates>
        <panel_attributes>Order
    --
    total: Money</panel_attributes>
        <additional_attributes/>
      </element>
    </diagram>
drawio:
  names: [dio]
  opening: '<mxfile\b|<mxGraphModel\b'
  example: |
    <mxGraphModel><root>
      <mxCell id="a" value="Shop" vertex="1"><mxGeometry width="120" height="60" as="geometry"/></mxCell>
    </root></mxGraphModel>
xmi:
  opening: '<(?:xmi:XMI|XMI|uml:Model|uml:Package)\b'
  example: |
    <uml:Model xmlns:uml="http://schema.omg.org/spec/UML/2.1" xmlns:xmi="http://schema.omg.org/spec/XMI/2.1">
      <packagedElement xmi:type="uml:Class" xmi:id="a" name="Order"/>
    </uml:Model>
vega:
  names: [vg]
  example: |
    {"width": 200, "height": 80, "padding": 5,
     "data": [{"name": "sales", "values": [{"day": "Mon", "n": 3}, {"day": "Tue", "n": 5}]}],
     "scales": [
       {"name": "x", "type": "band", "range": "width", "padding": 0.2,
        "domain": {"data": "sales", "field": "day"}},
       {"name": "y", "range": "height", "domain": {"data": "sales", "field": "n"}}],
     "axes": [{"orient": "bottom", "scale": "x"}, {"orient": "left", "scale": "y"}],
     "marks": [{"type": "rect", "from": {"data": "sales"}, "encode": {"enter": {
       "x": {"scale": "x", "field": "day"}, "width": {"scale": "x", "band": 1},
       "y": {"scale": "y", "field": "n"}, "y2": {"scale": "y", "value": 0}}}}]}
vegalite:
  names: [vl]
  example: |
    {"data": {"values": [{"day": "Mon", "orders": 3}, {"day": "Tue", "orders": 5}]},
     "mark": "bar",
     "encoding": {"y": {"field": "day"}, "x": {"field": "orders", "type": "quantitative"}}}
structurizr:
  names: [dsl]
  opening: 'workspace\b[^\n{]*\{\s*(?:!|model\b|name\b|description\b)'
  example: |
    workspace {
      model {
        customer = person "Customer"
        shop = softwareSystem "Shop"
        customer -> shop "Orders from"
      }
      views {
        systemContext shop {
          include *
          autolayout lr
        }
      }
    }
blockdiag:
  opening: 'blockdiag\s*\{'
  example: |
    blockdiag {
      Order -> Payment -> Shipment;
    }
seqdiag:
  opening: 'seqdiag\s*\{'
  example: |
    seqdiag {
      browser -> shop [label = "GET /cart"];
      browser <-- shop;
    }
actdiag:
  opening: 'actdiag\s*\{'
  example: |
    actdiag {
      order -> pack -> ship;
      lane Warehouse { pack; ship; }
    }
nwdiag:
  opening: 'nwdiag\s*\{'
  example: |
    nwdiag {
      network office {
        web [address = "192.0.2.1"];
        db [address = "192.0.2.2"];
      }
    }
packetdiag:
  opening: 'packetdiag\s*\{'
  example: |
    packetdiag {
      0-15: Source port
      16-31: Destination port
    }
rackdiag:
  opening: 'rackdiag\s*\{'
  example: |
    rackdiag {
      4U;
      1: UPS [2U];
      3: Web server;
    }
erd:
  opening: '\[\w+\][^\n]*\n\s*[*+]\w'
  example: |
    [Customer]
    *id
    name

    [Order]
    *id
    +customer_id

    Customer 1--* Order
tikz:
  names: [tex, latex]
  opening: '\\(?:documentclass|usetikzlibrary|begin\{tikzpicture\})'
  example: |
    \documentclass{standalone}
    \usepackage{tikz}
    \begin{document}
    \begin{tikzpicture}
      \node[draw] (a) at (0,0) {Order};
      \node[draw] (b) at (3,0) {Payment};
      \draw[->] (a) -- (b);
    \end{tikzpicture}
    \end{document}
ditaa:
  opening: '[+/]-{3,}[-+\\ /]*\n\s*[|:]'
  example: |
    +-------+    +---------+
    | Order |--->| Payment |
    +-------+    +---------+
symbolator:
  opening: '(?i:library\s+ieee\s*;|module\s+\w+\s*[#(])'
  example: |
    module counter (
      input clock,
      input reset,
      output [7:0] count
    );
    endmodule
wireviz:
  opening: 'connectors:\s*\n'
  example: |
    connectors:
      X1: {pincount: 2}
      X2: {pincount: 2}
    cables:
      W1: {wirecount: 2, colors: [RD, BK]}
    connections:
      - [X1: [1, 2], W1: [1, 2], X2: [1, 2]]
bpmn:
  opening: '<(?:\w+:)?definitions\b'
  example: |
    <definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL"
        xmlns:di="http://www.omg.org/spec/BPMN/20100524/DI"
        xmlns:dc="http://www.omg.org/spec/DD/20100524/DC" id="shop" targetNamespace="shop">
      <process id="orders"><task id="ship" name="Ship order"/></process>
      <di:BPMNDiagram id="diagram">
        <di:BPMNPlane id="plane" bpmnElement="orders">
          <di:BPMNShape id="box" bpmnElement="ship">
            <dc:Bounds x="20" y="20" width="100" height="80"/>
          </di:BPMNShape>
        </di:BPMNPlane>
      </di:BPMNDiagram>
    </definitions>
bytefield:
  opening: '\((?:draw-|defattrs|def )'
  example: |
    (draw-column-headers)
    (draw-box "Address" {:span 8})
    (draw-box "Length" {:span 8})
dbml:
  opening: '(?:Table|Project|Enum)\s+[\w."]+[^\n{:]*\{'
  example: |
    Table customers {
      id integer [primary key]
    }
    Table orders {
      customer_id integer [ref: > customers.id]
    }
excalidraw:
  example: |
    {"type": "excalidraw", "version": 2, "elements": [
      {"type": "rectangle", "id": "box", "x": 0, "y": 0, "width": 120, "height": 60,
       "strokeColor": "#000000", "backgroundColor": "transparent", "seed": 1}]}
goat:
  example: |
    .-------.    .---------.
    | Order +--->| Payment |
    '-------'    '---------'
nomnoml:
  opening: '\[[^\]\n]*\|[^\]\n]*\]|\[[^\]\n]+\]\s*(?:-:>|<:-|[o+]->?)\s*\['
  example: |
    [Order|total: Money]
    [Customer] -> [Order]
pikchr:
  opening: '(?:arrow|box|circle|oval|cylinder)\b[^\n:{]*"'
  example: |
    box "Order"
    arrow
    box "Payment"
svgbob:
  names: [bob]
  example: |
    .-------.      .---------.
    | Order |----->| Payment |
    `-------'      `---------'
wavedrom:
  example: |
    {"signal": [{"name": "clock", "wave": "p...."}, {"name": "data", "wave": "x.34x"}]}
