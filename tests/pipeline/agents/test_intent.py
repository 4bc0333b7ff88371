import pytest

from diagram.types import CORE_TYPES
from pipeline.agents.intent import detect_type
from pipeline.text.actions import action_of
from tests.answers import INTENT_TITLE
from tests.pipeline.agents.scripted import ScriptedModel


@pytest.mark.parametrize(
    ("text", "type_"),
    [
        ("Draw a class diagram: first we send, then we reply, finally we stop.", "class"),
        ("Bitte ein Zustandsdiagramm für die Ampel", "state"),
        ("Ein Use-Case-Diagramm zum Kiosk", "usecase"),
        ("AKTIVITÄTSDIAGRAMM: Kaffee kochen", "activity"),
        ("a sequence\ndiagram of the login", "sequence"),
        ("A hive has a queen, consists of frames and belongs to exactly one keeper.", "class"),
        ("Ein Stock besteht aus Waben, hat eine Königin und gehört zu einem Imker.", "class"),
        (
            "The app sends a request to the server, which queries the store and responds.",
            "sequence",
        ),
        ("Zuerst wird gemahlen, dann gebrüht, schließlich serviert.", "activity"),
        ("The fan is initially idle, switches to running and goes back to idle.", "state"),
        ("Actors: a guest can book, and a clerk is able to cancel.", "usecase"),
        ("Draw the use cases: first he logs in, then he searches, finally he pays.", "usecase"),
        ("Zeichne die Zustände einer Ampel: zuerst rot, dann grün, danach gelb.", "state"),
        ("Please draw a data model: the app sends, calls and replies.", "class"),
        ("Data model for a kiosk", "class"),
        ("It sends a request, checks the data model, replies and then calls us.", "sequence"),
        ("It sends, calls and replies. Draw a flow chart.", "flowchart"),
        ("Bitte ein Flussdiagramm zur Urlaubsfreigabe", "flowchart"),
        ("Make a mind map of our ideas for the summer party", "mindmap"),
        ("Ein Organigramm der Werkstatt", "mindmap"),
        ("Ada is the CEO. Bo is head of sales and reports to her.", "mindmap"),
        ("Gantt: dig, pour, dry", "gantt"),
        ("Zeichne den Zeitplan für den Umzug", "gantt"),
        ("Digging starts on Monday and takes three days. The milestone is the roof.", "gantt"),
        ("Der Rohbau beginnt am 3. Mai und dauert vier Wochen, Meilenstein ist das Dach.", "gantt"),
        ("An ER diagram for the apiary", "er"),
        ("The table hives has the primary key id and a column with a foreign key.", "er"),
        ("Tabelle Stock: Primärschlüssel Nummer, dazu die Spalte Ort.", "er"),
        ("Ein Architekturdiagramm für den Shop", "architecture"),
        ("Behind a load balancer, two microservices run in a Kubernetes cluster.", "architecture"),
        ("A task has a deadline, belongs to a phase and consists of parts.", "class"),
        (
            "The gateway sends a request to the backend, which queries Redis and replies.",
            "sequence",
        ),
    ],
)
async def test_clear_trigger_words_need_no_model(text, type_):
    model = ScriptedModel()
    intent = await detect_type(model.asker(), text)
    assert intent.type == type_
    assert str(intent.reason).split("“")[1].split("”")[0] in " ".join(text.split())


@pytest.mark.parametrize(
    "text",
    [
        "Bees make honey.",
        "Not a class diagram, a state diagram please.",
        "First the app sends a request, then the server responds, and finally it logs.",
        "The estate's classroom statement",
        "A guest has a name and sends requests. A request has many messages and a response.",
        "The parcel is first Packed, then Sent, finally Delivered; otherwise it is Lost.",
        "One state, two states, three STATES, and a transition.",
        "Users can log in. Admins can export the data model and view a flow chart.",
    ],
)
async def test_the_model_decides_when_the_words_do_not(text):
    model = ScriptedModel({"type": "state"})
    intent = await detect_type(model.asker(), text)
    assert model.last_schema["title"] == INTENT_TITLE
    assert intent.type == "state"
    assert str(intent.reason) == "The text describes the life of one thing."


async def test_one_hint_outweighs_a_small_model():
    intent = await detect_type(ScriptedModel(small=True).asker(), "The door becomes stuck.")
    assert (intent.type, str(intent.reason)) == ("state", "The text says “becomes”.")


async def test_a_guess_is_named_as_one():
    intent = await detect_type(ScriptedModel("?", "?", "?").asker(), "The app sends it.")
    assert intent.type == "sequence"
    assert "guess" in str(intent.reason)


@pytest.mark.parametrize(("confidence", "is_sure"), [(0.9, True), (0.4, False), (-3, False)])
async def test_the_model_says_how_sure_it_is_and_what_is_asked(confidence, is_sure):
    model = ScriptedModel({"type": "er", "action": "analyse", "confidence": confidence})
    intent = await detect_type(model.asker(), "The app sends it and replies.")
    assert (intent.type, intent.action, intent.is_sure) == ("er", "analyse", is_sure)
    assert intent.others == ("sequence", "class", "architecture", "mindmap")


async def test_a_small_model_is_offered_only_the_plans_that_a_word_points_to():
    model = ScriptedModel({"type": "gantt"}, small=True)
    assert not (await detect_type(model.asker(), "The deadline is near.")).is_sure
    assert model.last_schema["properties"]["type"]["enum"] == [*CORE_TYPES, "gantt"]


@pytest.mark.parametrize(
    ("text", "action"),
    [
        ("Please add a review step to our onboarding flowchart", "extend"),
        ("Ergänze das Organigramm um den Einkauf", "extend"),
        ("Can you rename Dig in the Gantt chart?", "modify"),
        ("Ändere im ersten Schritt unser Flussdiagramm", "modify"),
        ("Analyse this process: first we dig, then we pour.", "analyse"),
        ("Was fehlt hier? Zuerst graben, dann gießen.", "analyse"),
        ("Check the invoice, then pay it.", "create"),
        ("Add a book to the cart. Then draw the chart.", "create"),
        ("Review the application, then invite the candidate.", "create"),
        ("Analyse the following requirements and draw a class diagram: A shop", "create"),
        ("Analysiere diesen Text und erstelle ein Klassendiagramm", "create"),
        ("Analyse our sales data, then write a report.", "create"),
        ("Check the patient chart before giving the medicine.", "create"),
        ("Add an account to the chart of accounts.", "create"),
        ("What is missing is a way to book rooms.", "create"),
        ("Check this chart for gaps", "analyse"),
        ("Update the org chart", "modify"),
    ],
)
def test_only_words_about_a_diagram_ask_for_more_than_a_new_one(text, action):
    assert action_of(text) == action
