# What a small model can answer to feedback, under the diagram types that have it.
#
# needs      Offered only if the feedback has one of these words.
# unless     And none of these.
# fields     What the model fills in. It writes a name, class_name, member_name, text, optional_text,
#            phrase (a name that people shorten) or quote (the feedback's very words). It chooses a
#            colour, date, days or percent that the feedback holds, or a part of the diagram
#            that the feedback names: a thing, or one sort of them ("any" takes the unnamed in too).
#            A mapping offers each value whose words occur.
# edits      What code makes of it, else `otherwise`. Adding a name that is there does nothing.
# rewires    It is refused if it leaves more rule faults than it found.
# en, de     Examples: the feedback, then the fields' values, once for each wish.

class:
  add_class:
    fields: {name: class_name}
    edits: [{op: add_class, name: $name}]
    en: [[we need a class for the keepers, Keeper]]
    de: [[uns fehlt noch eine Klasse für die Pfleger, Pfleger]]
  is_a:
    fields: {child: class_name, parent: class_name}
    edits:
      - {op: add_class, name: $child}
      - {op: add_class, name: $parent}
      - {op: add_relation, source: $child, target: $parent, kind: inheritance}
    en: [["there are zebras too, a kind of animal", Zebra, Animal]]
    de: [["es gibt auch Zebras, das ist eine Art Tier", Zebra, Tier]]
  connect:
    fields: {from: class_name, verb: optional_text, to: class_name}
    edits:
      - {op: add_class, name: $from}
      - {op: add_class, name: $to}
      - {op: add_relation, source: $from, target: $to, label: $verb}
    en: &connect_en [["could you show that the keeper cleans the cage?", Keeper, cleans, Cage]]
    de: &connect_de [["kannst du einzeichnen, dass der Pfleger den Käfig reinigt?", Pfleger, reinigt, Käfig]]
  add_method:
    needs: \w*method\w*|operation\w*|fun[ck]tion\w*|\w+(?=\()|can|able|kann|können
    fields: {class: umlclass, method: member_name}
    edits: [{op: add_members, owner: $class, methods: [{name: $method}]}]
    en: [[give the animal a feed() method, Animal, feed]]
    de: [[das Tier braucht eine Methode füttern(), Tier, füttern]]
  add_enum_value:
    fields: {enum: enum, value: text}
    edits: [{op: add_members, owner: $enum, literals: [$value]}]
    en: [[the diet can also be MIXED, Diet, MIXED]]
    de: [[die Kost kann auch GEMISCHT sein, Kost, GEMISCHT]]
  implements:
    needs: implement\w*|reali[sz]\w*
    fields: {class: class_name, interface: any interface}
    edits:
      - {op: add_class, name: $class}
      - {op: add_relation, source: $class, target: $interface, kind: realization}
    en: [[the pony implements Rideable, Pony, Rideable]]
    de: [[das Pony implementiert Reitbar, Pony, Reitbar]]
  has_part:
    needs: '[ck]ompos\w*|aggregat\w*|parts?|consists?|made up|contains?|\w*teile?|besteh\w+|enthält'
    fields: {kind: {composition: "", aggregation: aggregat\w*}, whole: class_name, part: class_name}
    edits:
      - {op: add_class, name: $whole}
      - {op: add_class, name: $part}
      - {op: add_relation, source: $whole, target: $part, kind: $kind}
    en: [["a gate is part of its cage, so use a composition", composition, Cage, Gate]]
    de: [["ein Gatter ist Teil des Käfigs, nimm also eine Komposition", composition, Käfig, Gatter]]
  make:
    fields:
      class: umlclass
      kind: {abstract: 'abstra[ck]t\w*', interface: interface|schnittstelle, enum: enum\w*|aufzählung}
    edits: [{op: change, target: $class, field: kind, value: $kind}]
    en: [[Animal ought to be abstract, Animal, abstract]]
    de: [[Tier müsste abstrakt sein, Tier, abstract]]
  move_attribute:
    fields: {attribute: member, to_class: umlclass}
    edits: [{op: change, target: $attribute, field: owner, value: $to_class}]
    en: [["the size is in Animal, but should be in Cage", size, Cage]]
    de: [["die größe steht beim Tier, gehört aber zum Käfig", größe, Käfig]]
  how_many:
    fields:
      each: class_name
      verb: optional_text
      count: &count
        0..*: many|several|multiple|any number|(?<!no )more than one|(?<!nicht )mehr\w*|viele\w?|beliebig|0(?=\.\.\*)
        1..*: at least|or more|mindestens|oder mehr\w*|1(?=\.\.\*)
        0..1: at most|optional\w*|or none|no more than|höchstens|maximal|nicht mehr als|0\.\.1
        "1": exactly|ha(?:s|ve) one|(?:only|just) (?:\w+ ){0,2}one|single|genau|nur (?:\w+ )?ein\w*
      of: class_name
    edits:
      - {op: add_class, name: $each}
      - {op: add_class, name: $of}
      - {op: add_relation, source: $each, target: $of, label: $verb, target_multiplicity: $count}
    en: &how_many_en
      - [a keeper can feed several animals, Keeper, feeds, 0..*, Animal]
      - [each zoo has at least one cage, Zoo, has, 1..*, Cage]
    de: &how_many_de
      - [ein Pfleger kann mehrere Tiere füttern, Pfleger, füttert, 0..*, Tier]
      - [jeder Zoo hat mindestens einen Käfig, Zoo, hat, 1..*, Käfig]

er:
  add_entity:
    fields: {name: class_name}
    edits: [{op: add_entity, name: $name}]
    en: [[we need a table for the keepers, Keeper]]
    de: [[uns fehlt noch eine Tabelle für die Pfleger, Pfleger]]
  connect:
    fields: {from: class_name, verb: optional_text, to: class_name}
    edits:
      - {op: add_entity, name: $from}
      - {op: add_entity, name: $to}
      - {op: add_relationship, source: $from, target: $to, label: $verb}
    en: *connect_en
    de: *connect_de
  how_many:
    fields: {each: class_name, verb: optional_text, count: *count, of: class_name}
    edits:
      - {op: add_entity, name: $each}
      - {op: add_entity, name: $of}
      - {op: add_relationship, source: $each, target: $of, label: $verb, target_multiplicity: $count}
    en: *how_many_en
    de: *how_many_de
  make_key:
    fields: {attribute: member, key: {primary_key: primary|primär\w*|pk, foreign_key: foreign|fremd\w*|fk, unique: unique|eindeutig}}
    edits: [{op: change, target: $attribute, field: $key, value: "true"}]
    en: [[the tag is the primary key, tag, primary_key]]
    de: [[die marke ist der Primärschlüssel, marke, primary_key]]

class er:
  add_attribute:
    fields: {class: element, attribute: member_name, type: optional_text}
    edits: [{op: add_members, owner: $class, attributes: [{name: $attribute, type: $type}]}]
    en: [[animals also need a weight (float) and a birth date, Animal, weight, float, Animal, birthDate, ""]]
    de: [[beim Tier hätte ich gern Gewicht (float) und Geburtsdatum, Tier, gewicht, float, Tier, geburtsdatum, ""]]
  set_type:
    fields: {attribute: member, type: text}
    edits: [{op: change, target: $attribute, field: type, value: $type}]
    en: [[the weight is a double rather than a float, weight, double]]
    de: [[das gewicht ist kein float sondern double, gewicht, double]]

usecase:
  add_actor:
    needs: a[ck]tor\w*|akteur\w*|roles?|rollen?|add|hinzu\w*
    fields: {actor: name}
    edits: [{op: add_actor, name: $actor}]
    en: [[add the vet as an actor, Vet]]
    de: [[nimm den Tierarzt als Akteur dazu, Tierarzt]]
  add_use_case:
    needs: use.?cases?|anwendungsf\w+|add|hinzu\w*|missing|fehl\w+
    fields: {use_case: phrase}
    edits: [{op: add_use_case, name: $use_case}]
    en: [[the use case for counting animals is missing, Count animals]]
    de: [[es fehlt der Anwendungsfall Tiere zählen, Tiere zählen]]
  can:
    fields: {actor: name, use_case: name}
    edits:
      - &add_actor {op: add_actor, name: $actor}
      - {op: add_use_case, name: $use_case}
      - &takes_part {op: add_relation, source: $actor, target: $use_case}
    en:
      - [keepers should also be able to order food, Keeper, Order food]
      - ["we have a vet as well, who weighs the animals", Vet, Weigh animal]
    de:
      - [Pfleger dürfen auch Futter bestellen, Pfleger, Futter bestellen]
      - ["es gibt noch den Tierarzt, der die Tiere wiegt", Tierarzt, Tier wiegen]
  cannot:
    needs: \w+n\Wt|dont|cant|not?|never|only|nothing|nicht\w*|kein\w*|nie\w*|nur
    fields: {actor: actor, use_case: usecase}
    edits: [{op: remove, source: $actor, target: $use_case}]
    en: [["visitors must not feed the animals, just the keepers", Visitor, Feed animal]]
    de: [["Besucher dürfen keine Tiere füttern, nur die Pfleger", Besucher, Tier füttern]]
  hand_over:
    needs: not|instead|rather|nicht|statt|anstatt|sondern
    fields: {use_case: usecase, now_by: name, no_longer_by: actor}
    edits:
      - {op: remove, source: $no_longer_by, target: $use_case}
      - {op: add_actor, name: $now_by}
      - {op: add_relation, source: $now_by, target: $use_case}
    en: [[the vet weighs the animals instead of the keeper, Weigh animal, Vet, Keeper]]
    de: [[die Tiere wiegt der Tierarzt statt des Pflegers, Tier wiegen, Tierarzt, Pfleger]]
  include:
    needs: inclu\w+|in[ck]lu\w+|always|requires?|part|immer|enthält|beinhaltet|gehört|voraus\w*
    fields: {use_case: phrase, includes: phrase}
    edits:
      - {op: add_use_case, name: $use_case}
      - {op: add_use_case, name: $includes}
      - {op: add_relation, source: $use_case, target: $includes, kind: include}
    en: [[ordering food always includes checking the stock, Order food, Check stock]]
    de: [["wer Futter bestellt, muss immer den Vorrat prüfen", Futter bestellen, Vorrat prüfen]]
  extend:
    needs: extend\w*|extension|option\w*|sometimes|erweiter\w+|manchmal|wahlweise
    fields: {optional_use_case: phrase, extends: phrase}
    edits:
      - {op: add_use_case, name: $optional_use_case}
      - {op: add_use_case, name: $extends}
      - {op: add_relation, source: $optional_use_case, target: $extends, kind: extend}
    en: [["when buying a ticket, making a donation is optional", Make donation, Buy ticket]]
    de: [[beim Karte kaufen kann man optional Geld spenden, Geld spenden, Karte kaufen]]
  is_a:
    needs: kind|sort|special\w*|inherit\w*|everything|is an?|art|spezi\w+|erbt|alles|ist (?:auch )?eine?
    fields: {child: name, parent: actor}
    edits:
      - {op: add_actor, name: $child}
      - {op: add_relation, source: $child, target: $parent, kind: inheritance}
    en: [[a sponsor is a special visitor, Sponsor, Visitor]]
    de: [[ein Pate ist ein spezieller Besucher, Pate, Besucher]]

sequence:
  add_participant:
    needs: participants?|lifelines?|actors?|add|teilnehmer\w*|lebenslinie|akteur|hinzu\w*
    fields: {name: name}
    edits: [{op: add_participant, name: $name}]
    en: [[add the camera as a participant, Camera]]
    de: [[nimm die Kamera als Teilnehmer dazu, Kamera]]
  send_at_end:
    unless: &answering answer\w*|repl(?:y|ies)|returns?|responds?|response|\w*antwort\w*|zurück\w*
    fields: {from: name, to: name, message: text}
    edits:
      - &add_sender {op: add_participant, name: $from}
      - &add_receiver {op: add_participant, name: $to}
      - {op: add_steps, steps: &call [{step: message, source: $from, target: $to, label: $message}]}
    en: [["finally the gate tells the counter to count the visit", Gate, Counter, count visit]]
    de: [["zum Schluss sagt das Tor dem Zähler, dass er den Besuch zählen soll", Tor, Zähler, Besuch zählen]]
  send:
    unless: *answering
    fields: &placed_message
      from: name
      to: name
      message: text
      where: &where
        before: before|prior|first|start|beginning|ahead|earlier|vor|bevor|vorher|davor|zuerst|erst|anfang
        after: after\w*|once|then|between|later|when|nach\w*|danach|dann|sobald|zwischen|hinter
      other_message: any message
    edits: [*add_sender, *add_receiver, {op: add_steps, steps: *call, where: $where, anchor: $other_message}]
    en: [["before it opens, the gate checks the date by itself", Gate, Gate, check date, before, open]]
    de: [["vor dem Öffnen prüft das Tor selbst das Datum", Tor, Tor, Datum prüfen, before, öffnen]]
  reply_at_end:
    needs: *answering
    fields: {from: name, to: name, message: text}
    edits: [*add_sender, *add_receiver, {op: add_steps, steps: &reply [{step: message, source: $from, target: $to, label: $message, kind: reply}]}]
    en: [[the counter returns the total to the gate, Counter, Gate, total]]
    de: [[der Zähler gibt dem Tor die Summe zurück, Zähler, Tor, Summe]]
  reply:
    needs: *answering
    fields: *placed_message
    edits: [*add_sender, *add_receiver, {op: add_steps, steps: *reply, where: $where, anchor: $other_message}]
    en: [['after the ticket check the office answers the gate with "valid"', Office, Gate, valid, after, check ticket]]
    de: [['nach der Kartenprüfung antwortet die Kasse dem Tor mit "gültig"', Kasse, Tor, gültig, after, Karte prüfen]]
  move:
    fields: {message: message, where: *where, other_message: message}
    edits: [{op: move_step, target: $message, where: $where, anchor: $other_message}]
    en: [["wrong order, the beep has to come before the opening", beep, before, open]]
    de: [["falsche Reihenfolge, das Piepen kommt vor dem Öffnen", piepen, before, öffnen]]
  redirect:
    needs: &instead not|\w+n\Wt|dont|cant|instead|rather|wrong|nicht|statt\w*|anstatt|sondern|falsch\w*
    fields: {message: message, from: name, to: name}
    edits:
      - *add_sender
      - *add_receiver
      - {op: change, target: $message, field: source, value: $from}
      - {op: change, target: $message, field: target, value: $to}
    en: [["the gate sends the alarm to the keeper, not to the office", alarm, Gate, Keeper]]
    de: [["den Alarm schickt das Tor an den Pfleger, nicht an die Kasse", Alarm, Tor, Pfleger]]
  make:
    fields: {message: message, kind: {async: async\w*, sync: sync\w*, reply: dashed|gestrichelt\w*}}
    edits: [{op: change, target: $message, field: kind, value: $kind}]
    en: [[the alarm is asynchronous, alarm, async]]
    de: [[der Alarm ist asynchron, Alarm, async]]
  wrap:
    fields:
      message: message
      in: {opt: if|only when|optional|wenn|falls, loop: 'loop|repeat\w*|each|every|schleife|wiederhol\w+|jede\w?'}
      condition: text
    edits: [{op: wrap, first: $message, last: $message, operator: $in, guard: $condition}]
    en: [[open only if the ticket is valid, open, opt, ticket valid]]
    de: [["öffnen nur, wenn die Karte gültig ist", öffnen, opt, Karte gültig]]

activity flowchart:
  add_step_at_end:
    needs: end|last\w*|final\w*|then|also|add|missing|steps?|ende|\w*schluss|\w*letzt\w*|dann|auch|hinzu\w*|fehl\w+|\w*schritt|too|as well|forgot\w*|vergessen|ebenfalls
    fields: {step: name}
    edits: [{op: insert_action, name: $step, where: before, anchor: end}]
    otherwise: [{op: add_node, name: $step}]
    en: [[the last thing we do is lock the cage, Lock cage]]
    de: [[ganz zum Schluss schließen wir noch den Käfig ab, Käfig abschließen]]
  add_step:
    fields: {step: name, where: *where, other_step: any action}
    edits: [{op: insert_action, name: $step, where: $where, anchor: $other_step}]
    en:
      - ["before the feeding, the animal gets weighed", Weigh animal, before, Feed animal]
      - [we sweep the floor between feeding and locking up, Sweep floor, after, Feed animal]
    de:
      - [vor dem Füttern wird das Tier gewogen, Tier wiegen, before, Tier füttern]
      - [zwischen Füttern und Abschließen fegen wir den Boden, Boden fegen, after, Tier füttern]
  move_step:
    rewires: true
    fields: {step: action, where: *where, other_step: action}
    edits:
      - {op: skip_node, target: $step}
      - {op: insert_action, name: $step, where: $where, anchor: $other_step}
    en: [["wrong order, sweeping has to come before feeding", Sweep floor, before, Feed animal]]
    de: [["falsche Reihenfolge, das Fegen kommt vor dem Füttern", Boden fegen, before, Tier füttern]]
  done_by:
    needs: lanes?|swimlanes?|by|does|responsible|job|\w*bahn|vo[nm]|macht|zuständig|übernimmt
    fields: {step: action, who: name}
    edits: [{op: add_lane, name: $who}, {op: change, target: $step, field: lane, value: $who}]
    en: [[the weighing is done by the vet, Weigh animal, Vet]]
    de: [[das Wiegen übernimmt der Tierarzt, Tier wiegen, Tierarzt]]
  only_if:
    rewires: true
    needs: if|only (?:\S+ ){0,7}when|optional|falls|nur,? (?:\S+ ){0,7}(?:wenn|bei)
    unless: &otherwise otherwise|else|if not|sonst|ansonsten|andernfalls
    fields: {step: action, condition: text}
    edits:
      - &split {op: insert_action, name: (split), where: before, anchor: $step}
      - &meet {op: insert_action, name: (meet), where: after, anchor: $step}
      - &decide {op: change, target: (split), field: kind, value: decision}
      - &merge {op: change, target: (meet), field: kind, value: merge}
      - &guard {op: rename, source: (split), target: $step, name: $condition}
      - {op: add_flow, source: (split), target: (meet), guard: else}
      - &split_unnamed {op: rename, target: (split), name: ""}
      - &meet_unnamed {op: rename, target: (meet), name: ""}
    en: [[only feed it if it is hungry, Feed animal, hungry]]
    de: [["füttern nur, wenn es hungrig ist", Tier füttern, hungrig]]
  either:
    rewires: true
    needs: *otherwise
    fields: {step: action, condition: text, other_step: name}
    edits:
      - &draw_other {op: add_node, name: $other_step}
      - &take_other_out {op: skip_node, target: $other_step}
      - *draw_other
      - *split
      - *meet
      - *decide
      - *merge
      - *guard
      - {op: add_flow, source: (split), target: $other_step, guard: else}
      - &rejoin {op: add_flow, source: $other_step, target: (meet)}
      - *split_unnamed
      - *meet_unnamed
    en: [["feed it if it is hungry, otherwise we call the vet", Feed animal, hungry, Call vet]]
    de: [["füttern, wenn es hungrig ist, sonst rufen wir den Arzt", Tier füttern, hungrig, Arzt rufen]]
  in_parallel:
    rewires: true
    needs: parallel\w*|same time|simultaneous\w*|concurrent\w*|gleichzeitig|zeitgleich
    fields: {step: action, other_step: name}
    edits:
      - *draw_other
      - *take_other_out
      - *draw_other
      - *split
      - *meet
      - {op: change, target: (split), field: kind, value: fork}
      - {op: change, target: (meet), field: kind, value: join}
      - {op: add_flow, source: (split), target: $other_step}
      - *rejoin
      - *split_unnamed
      - *meet_unnamed
    en: [[sweeping and feeding happen at the same time, Sweep floor, Feed animal]]
    de: [[Fegen und Füttern passieren gleichzeitig, Boden fegen, Tier füttern]]

state:
  add_state:
    needs: state|status|zustand|add|hinzu\w*
    fields: {state: name}
    edits: [{op: add_state, name: $state}]
    en: [[add a state Hiding, Hiding]]
    de: [[es fehlt der Zustand Versteckt, Versteckt]]
  add_transition:
    unless: (?:end|final) state(?! (?-i:[A-Z]))|to the end|endzustand|zum ende
    fields: {from: state, event: optional_text, to: name}
    edits:
      - {op: add_state, name: $to}
      - {op: add_transition, source: $from, target: $to, trigger: $event}
    en:
      - ["if you wake a sleeping animal, it is alert", Sleeping, wake, Alert]
      - [it should get back to Resting from Eating with finish, Eating, finish, Resting]
    de:
      - ["wenn man ein schlafendes Tier weckt, ist es wach", Schlafend, wecken, Wach]
      - [nach Ruhend soll es von Fressend aus mit beenden gehen, Fressend, beenden, Ruhend]
  redirect:
    needs: *instead
    fields: {transition: transition, to: name}
    edits: [{op: add_state, name: $to}, {op: change, target: $transition, field: target, value: $to}]
    en: [["waking leads to Drowsy, not to Alert", wake, Drowsy]]
    de: [["wecken führt nach Müde, nicht nach Wach", wecken, Müde]]
  ends_after:
    needs: ends?|final|terminal|over|done|finish\w*|end\w+|schluss|vorbei
    fields: {state: state}
    edits: [{op: add_state, name: end, kind: final}, {op: add_transition, source: $state, target: end}]
    en: [[Released is where it ends, Released]]
    de: [[nach Ausgewildert ist Schluss, Ausgewildert]]
  only_if:
    needs: only|guard|condition|nur|bedingung
    fields: {transition: transition, condition: text}
    edits: [{op: change, target: $transition, field: guard, value: $condition}]
    en: [[wake it only if it is daytime, wake, daytime]]
    de: [["wecken nur, wenn es hell ist", wecken, hell]]

architecture component deployment c4:
  add_part:
    fields:
      name: name
      kind: {service: "", database: database|db|datenbank, queue: queue|broker|warteschlange, storage: storage|bucket|\w*speicher, external: extern\w*}
    edits: [{op: add_service, name: $name, kind: $kind}]
    en: [[we also run a feeding planner, Feeding planner, service]]
    de: [[wir betreiben auch einen Futterplaner, Futterplaner, service]]
  connect:
    fields: {from: name, verb: optional_text, to: name}
    edits:
      - {op: add_service, name: $from}
      - {op: add_service, name: $to}
      - {op: add_connection, source: $from, target: $to, label: $verb}
    en: [[the ticket shop notifies the gate, Ticket shop, notifies, Gate]]
    de: [[der Kartenshop benachrichtigt das Tor, Kartenshop, benachrichtigt, Tor]]
  put_in_group:
    needs: in|into|inside|group|im|innerhalb|gruppe
    fields: {part: service, group: name}
    edits: [{op: add_group, name: $group}, {op: change, target: $part, field: group, value: $group}]
    en: [[the gate runs inside the park network, Gate, Park network]]
    de: [[das Tor läuft im Parknetz, Tor, Parknetz]]

mindmap:
  add_branch:
    fields: {name: name}
    edits: [{op: add_topic, name: $name}]
    en: [[we forgot catering, Catering]]
    de: [[wir haben die Gastronomie vergessen, Gastronomie]]
  put_under:
    fields: {name: name, under: topic}
    edits: [{op: add_topic, name: $name}, {op: put_under, target: $name, parent: $under}]
    en: [[owls and parrots belong to the birds, Owls, Birds, Parrots, Birds]]
    de: [[Eulen und Papageien gehören zu den Vögeln, Eulen, Vögel, Papageien, Vögel]]

gantt:
  add_task:
    fields: {task: name}
    edits: [{op: add_task, name: $task}]
    en: [[we also have to paint the fence, Paint fence]]
    de: [[wir müssen auch den Zaun streichen, Zaun streichen]]
  waits_for:
    needs: after|before|once|until|depends?|waits?|follows?|nach\w*|vor|bevor|sobald|erst|hängt|wartet
    fields: {later_task: phrase, earlier_task: phrase}
    edits:
      - {op: add_task, name: $later_task}
      - {op: add_task, name: $earlier_task}
      - {op: add_dependency, source: $earlier_task, target: $later_task}
    en: [[the fence is painted after digging the pond, Paint fence, Dig pond]]
    de: [[der Zaun wird erst nach dem Teichbau gestrichen, Zaun streichen, Teichbau]]
  takes:
    unless: longer|short\w+|extend\w*|more|less|later|earlier|\w*länger\w*|\w*kürz\w+|mehr|weniger|später|früher
    fields: {task: phrase, days: days}
    edits: [{op: add_task, name: $task}, {op: change, target: $task, field: duration, value: $days}]
    en: [[digging the pond takes two weeks, Dig pond, 14]]
    de: [[der Teichbau dauert zwei Wochen, Teichbau, 14]]
  postpone:
    needs: later|postpone\w*|delay\w*|später|verschieb\w*
    fields: {task: task, days: days}
    edits: [{op: postpone, target: $task, days: $days}]
    en: [[dig the pond three days later, Dig pond, 3]]
    de: [[der Teichbau beginnt drei Tage später, Teichbau, 3]]
  progress:
    fields: {task: task, percent: percent}
    edits: [{op: change, target: $task, field: progress, value: $percent}]
    en: [[the pond is at 30%, Dig pond, 30]]
    de: [[der Teichbau steht bei 30 %, Teichbau, 30]]
  is_done:
    needs: done|finished|completed?|fertig|erledigt
    unless: \d+|half\w*|halb\w*|not|\w+n\Wt|nicht|by|when|once|until|bis|wenn|sobald
    fields: {task: task}
    edits: [{op: change, target: $task, field: progress, value: 100}]
    en: [[the pond is done, Dig pond]]
    de: [[der Teichbau ist erledigt, Teichbau]]
  set_date:
    fields: {task: task, which: {start: "", end: 'ends?|until|due|by|finish\w*|bis|endet|fertig'}, date: date}
    edits: [{op: change, target: $task, field: $which, value: $date}]
    en: [[digging starts on 3 May 2030, Dig pond, start, "2030-05-03"]]
    de: [[der Teichbau beginnt am 3. Mai 2030, Teichbau, start, "2030-05-03"]]
  start_plan:
    fields: {date: date}
    edits: [{op: set_calendar, field: start, value: $date}]
    en: [[the whole project starts on 3 May 2030, "2030-05-03"]]
    de: [[das ganze Projekt beginnt am 3. Mai 2030, "2030-05-03"]]
  done_by:
    fields: {task: task, who: name}
    edits: [{op: change, target: $task, field: owner, value: $who}]
    en: [[the gardener digs the pond, Dig pond, Gardener]]
    de: [[den Teichbau übernimmt der Gärtner, Teichbau, Gärtner]]

all:
  rename:
    unless: too(?=\W*$|,)|as well|forgot\w*(?! to say)|vergessen|ebenfalls
    fields: {old: thing, new: quote}
    edits: [{op: rename, target: $old, name: $new}]
    en:
      - ["Cage sounds harsh, let's say Enclosure", Cage, Enclosure]
      - ['write "greet guest" there in place of hello', hello, greet guest]
    de:
      - ["Käfig klingt hart, wir sagen dazu Gehege", Käfig, Gehege]
      - [da soll Gast begrüßen stehen und nicht hallo, hallo, Gast begrüßen]
  remove:
    # Nothing goes unless the feedback has a word for that.
    needs: remov\w+|delet\w+|drop\w*|rid|lose|kill|cut|scrap|ditch|skip|(?:take|leave|throw) (?:\w+ ){0,5}out|(?:can|should|must|to) go|gone|away|unnecessary|redundant|obsolete|no|not(?! just| only)|\w+n\Wt|dont|cant|never|nobody|\w*lösch\w*|entf[eä]\w+|\w*streich\w*|weg\w*|raus\w*|kein\w*|nicht\w*|nie\w*|überflüssig|unnötig
    unless: except|apart from|außer|(?:don.?t|not|never|nicht) (?:be |ever )?(?:remov|delet|drop|\w*lösch|entfern)\w*|(?:lösch|entfern)\w* (?:\w+ ){1,3}nicht
    fields: {what: thing}
    edits: [{op: remove, target: $what}]
    en: [["the kiosk has closed, so we don't need it here", Kiosk]]
    de: [["der Kiosk hat zugemacht, den brauchen wir hier nicht mehr", Kiosk]]
  reverse_arrow:
    needs: revers\w+|flip|direction|backwards|(?:other|wrong) way|\w*dreh\w*|richtung|\w*herum|\w+rum
    unless: first|before|after\w*|order|zuerst|erst|vor\w*|danach|reihenfolge
    fields: {arrow: line}
    edits: [{op: reverse, target: $arrow}]
    en: [[the arrow between Gate and Kiosk points the wrong way, Gate -> Kiosk]]
    de: [[der Pfeil zwischen Tor und Kiosk zeigt in die falsche Richtung, Tor -> Kiosk]]
  colour:
    fields: {what: element, colour: colour}
    edits: [{op: colour, targets: [$what], colour: $colour}]
    en: [[let the kiosk stand out in green, Kiosk, green]]
    de: [[heb den Kiosk grün hervor, Kiosk, green]]
  place:
    fields:
      what: element
      side: {left: left|links, right: 'right(?! after| before)|rechts', above: above|über|oberhalb, below: below|under\w*|unter\w*}
      of: element
    edits: [{op: place, target: $what, side: $side, of: $of}]
    en: [[put Kiosk left of Gate, Kiosk, left, Gate]]
    de: [[setz Kiosk links neben Tor, Kiosk, left, Tor]]
  arrange:
    fields:
      how:
        wide: wider?|landscape|breiter|quer\w*
        tall: tall\w*|narrower|portrait|schmaler|hochkant
        left_to_right: left.to.right|horizontal\w*|links nach rechts
        top_to_bottom: top.to.bottom|verti[ck]al\w*|oben nach unten
        reset: reset|zurücksetzen
    edits: [{op: arrange, how: $how}]
    en: [[make it wider, wide]]
    de: [[mach es breiter, wide]]
  black_and_white:
    fields: {is: {"true": 'black.and.white|monochrome|(?:no|without) colou?rs?|schwarz.?weiß|ohne farben?', "false": 'in colou?r|in farbe|farbig'}}
    edits: [{op: black_and_white, "on": $is}]
    en: [[black and white please, "true"]]
    de: [[bitte schwarz-weiß, "true"]]
  show:
    needs: hid\w+|show|without|ausblenden|einblenden|blende?|zeige?\w*|ohne
    fields: {detail: {methods: methods|methoden, visibility: visibilit\w+|sichtbarkeit\w*}, shown: {"true": "", "false": ""}}
    edits: [{op: show, detail: $detail, "on": $shown}]
    en: [[hide the methods, methods, "false"]]
    de: [[blende die Methoden aus, methods, "false"]]
  set_title:
    needs: tit(?:le|el)|heading|überschrift|diagramm?
    fields: {title: text}
    edits: [{op: set_title, title: $title}]
    en: [[the title should be City zoo, City zoo]]
    de: [[der Titel soll Stadtzoo sein, Stadtzoo]]
  add_note:
    needs: note|comment|notiz|hinweis|kommentar
    fields: {at: element, text: text}
    edits: [{op: add_note, text: $text, targets: [$at]}]
    en: [["put a note on Kiosk: closed in winter", Kiosk, closed in winter]]
    de: [["Notiz an den Kiosk: im Winter zu", Kiosk, im Winter zu]]
  keep_suggestions:
    needs: suggest\w+|vorschl[aä]g\w*
    edits: [{op: confirm}]
    en: [[keep the suggestions]]
    de: [[die Vorschläge übernehmen]]
  nothing:
    en: [["hm, it all looks a bit odd to me"]]
    de: [["hm, das sieht alles etwas seltsam aus"]]
