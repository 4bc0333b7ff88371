"""Source of every type in both languages, as people write it."""


def plantuml(body):
    return f"@startuml\n{body}\n@enduml\n"


PLANTUML = {
    "class": plantuml("""\
title Ferry
package Fleet {
  abstract class Vessel<T> <<entity>> #LightBlue {
    - String name
    {static} + count : int = 0
    {abstract} + sail(to : Port, knots) : Trip
  }
  enum Deck { UPPER, LOWER }
}
interface Bookable
class Ferry extends Vessel implements Bookable
Ferry "1" *--> "berths 1..*" Cabin : has
Guest "*" -- "*" Ferry
(Guest, Ferry) .. Ticket
Deck <.. Cabin
note right of Guest : Over 18"""),
    "sequence": plantuml("""\
autonumber
actor "Ferry guest" as G
database DB
G -> Desk ++ : book
alt seats left
  Desk ->> Ticket ** : issue
  note right : printed
else [sold out]
  DB <- Desk : log
end
return ticket
== Boarding ==
ref over G, Desk : Check in
[-> Ticket !! : expire"""),
    "usecase": plantuml("""\
left to right direction
:Ferry guest: as G
rectangle Booking {
  usecase "Book trip" as B
  G --> B
  B .> (Pay) : <<include>>
  B <. (Add car) : extends
  (Pay) -- Bank
}
G <|-- Member"""),
    "state": plantuml("""\
[*] --> Moored
state "At sea" as Sea {
  [*] -> Cruising
  Cruising --> [H]
}
state wind <<choice>>
Moored : entry / open ramp
Moored --> wind : depart [ramp up] / sound horn
wind --> Sea : [calm]
Sea --> [*]"""),
    "activity": plantuml("""\
|Guest|
start
repeat :Pick a date;
repeat while (Full?) is (yes) not (no)
|Desk|
if (Car?) then (yes)
  fork
    :Weigh;
  fork again
    :Measure
    the length;
  end fork
endif
stop"""),
    "legacy": plantuml("""\
(*) --> "Queue up"
if "Ticket?" then
  -->[yes] "Board" as B
else
  ->[no] "Buy"
  --> B
endif
B --> (*)"""),
}

MERMAID = {
    "class": """\
---
title: Ferry
---
classDiagram
    namespace Fleet {
        class Vessel~T~ {
            <<abstract>>
            -List~List~int~~ decks
            +count int$
            +sail(Port to) Trip*
        }
    }
    Deck : UPPER
    <<enumeration>> Deck
    Vessel <|-- Ferry
    Cabin "1..*" --* "1" Ferry : has
    note for Ferry "Two<br/>ramps"
    style Ferry fill:#bfb
""",
    "sequence": """\
sequenceDiagram
    actor G as Ferry guest
    participant Front desk
    G->>+Front desk: book; quickly
    par one
        create participant T as Ticket
        Front desk->>T: issue #35;1
    and two
        Front desk-)G: wait
    end
    destroy T
    G-xT: tear
    Front desk-->>-G: done
    Note over G,Front desk: All<br>aboard
""",
    "state": """\
stateDiagram-v2
    [*] --> Moored
    Sea : At sea
    Moored --> Cruising : depart [ramp up]
    state Sea {
        [*] --> Cruising
    }
    note left of Moored
        Engine off
    end note
""",
    "activity": """\
graph LR
    S([Start]) --> Q[Queue up] --> T{Ticket?}
    T -->|yes| B["Board (fast)"]
    T -- no --> P(Buy) --> B; B --> E((End))
    subgraph desk [Front desk]
        P
    end
""",
    "usecase": """\
flowchart LR
    G[👤 Guest] --- B([Book trip])
    B -.->|<<include>>| P([Pay])
""",
}
