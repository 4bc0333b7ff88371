"""The relations in UMLet's pictures of other people's files, model-labelled from the pictures.

A line is `source | kind | target`. An end is its name without spaces, where `…` stands for any
text. `#2` picks the second of several from the top, then from the left. Control nodes go by their
symbol. A plain `association` has no direction; one with an open arrow is `directed`.
"""

LABELS = {
    "asyncio-class": """
        DelayTimer | inheritance | …ObjCounter
        Protocol | inheritance | …ObjCounter
        Transport… | inheritance | …ObjCounter
        ContextPool | inheritance | …ObjCounter
        Listener… | inheritance | …ObjCounter
    """,
    "gtkmeteo-class": """
        Model | aggregation | SearchModel
        Model | aggregation | DayModel
        Model | aggregation | PlaceModel
        DayModel | aggregation | DaysModel
        Controller | aggregation | Rest
        Rest | aggregation | RestClient
        Controller | dependency | Model
        Model | dependency | UserInterface…
        UserInterface… | dependency | Controller
    """,
    "lightfm-activity-old": """
        initial | flow | …(movednode)
        …(movednode) | flow | diamond#1
        diamond#1 | flow | final#1
        diamond#1 | flow | diamond#2
        diamond#2 | flow | final#1
        diamond#2 | flow | …(newparentdir)
        …(newparentdir) | flow | diamond#3
        diamond#3 | flow | final#1
        diamond#3 | flow | move
        move | flow | final#2
    """,
    "lightfm-class-old": """
        System | association | Image
        System | association | File
        System | association | Directory
        System | association | Directory
        System | association | Layout
        Directory | association | ConfigFile
        user | association | ConfigFile
        user | association | Directory
        Directory | association | Image
        Directory | association | File
        Directory | association | Directory
        Directory | association | Directory
    """,
    "lightfm-usecase-old": """
        Guest | association | Sort…
        Guest | association | …URL
        Guest | association | …click
        Guest | association | …gallery
        Guest | association | …asalist
        Guest | association | Downloadfile
        Guest | association | viewimage
        Guest | association | …sourcecode
        dirowner | directed | Guest
        dirowner | association | move…
        dirowner | association | upload…
        dirowner | association | rename…
        dirowner | association | downloadfile
        dirowner | association | …hiddenfiles
        dirowner | association | …protection
        dirowner | association | Change…
        …URL | include | Enter…
        …click | include | Enter…
        Enter… | include | Check…
        …gallery | include | …offiles
        …gallery | include | …subdirs
        …asalist | include | …offiles
        …asalist | include | …subdirs
        …viewing | extend | viewimage
        move… | include | …subdirs
        move… | include | Check…
        upload… | include | Check…
        downloadfile | include | Check…
    """,
    "rauther-activity": """
        initial | flow | diamond
        diamond | flow | create…
        diamond | flow | empty…
        create… | flow | bar
        empty… | flow | bar
        bar | flow | run…
        run… | flow | checkAll…
        checkAll… | flow | final
    """,
    "rauther-class": """
        …:Rauther | composition | …:Modules
        …:Rauther | composition | …:Config
        …:Rauther | composition | …:Deps
        …:Deps | composition | …:AuthTypes
        …:Deps | composition | …:Storage
        …:Deps | composition | …:Checker
        …:AuthTypes | composition | …:List
        …:AuthTypes | aggregation | …:Selector
        …:List | aggregation | …:AuthType
        …:AuthType | aggregation | …:Sender
        …:AuthType | aggregation | …:SignUpRequest
        …:SignUpContactableRequest | inheritance | …:SignUpRequest
        …:Storage | aggregation | …:UserStorer
        …:Storage | aggregation | …:SessionStorer
        …:UserStorer | aggregation | …:User
        …:SessionStorer | aggregation | …:Session
        …:WithExpandableFieldsUser | inheritance | …:User
        …:AuthableUser | inheritance | …:User
        …:ConfirmableUser | inheritance | …:WithExpandableFieldsUser
        …:RecoverableUser | inheritance | …:WithExpandableFieldsUser
    """,
    "rauther-sequence-aio": """
        Client | sync | Backend
        Backend | reply | Client
        Client | sync | Backend
        Backend | reply | Client
        Client | sync | Backend
        Backend | reply | Client
    """,
    "retrogame-class": """
        Actor | both | EngineAccess
        Actor | realization | GfxObject
        GameEngine | realization | EngineAccess
        GameEngine | directed | GfxObject
        GameEngine | directed | Actor
        GameEngine | directed | InputListener
        GameBase | directed | GameEngine
        EnemyShip | realization | Actor
        PlayerShip | realization | Actor
        PlayerShip | realization | InputListener
    """,
    "techtrove-activity": """
        initial | flow | …εφαρμογή…
        …εφαρμογή… | flow | Εμφάνιση…
        Εμφάνιση… | flow | diamond#1
        diamond#1 | flow | …απότονχρήστη
        …απότονχρήστη | flow | diamond#2
        diamond#2 | flow | …σφάλματο…#1
        …σφάλματο…#1 | flow | diamond#1
        diamond#2 | flow | …ΒΔ…
        …ΒΔ… | flow | επιβεβαίωση…#1
        επιβεβαίωση…#1 | flow | diamond#3
        diamond#3 | flow | …σφάλματο…#2
        …σφάλματο…#2 | flow | diamond#1
        diamond#3 | flow | επιβεβαίωση…#2
        επιβεβαίωση…#2 | flow | …χρήστηστο…
        …χρήστηστο… | flow | final
    """,
    "techtrove-class": """
        Customer | inheritance | User
        Customer | association | Order
        Order | association | OrderLine
        OrderLine | association | ProductType
        Component | inheritance | ProductType
        Pcsynthesis | inheritance | ProductType
        Component | association | Component
        Pcsynthesis | association | Component
        Customer | association | Pcsynthesis
        Component | association | Item
    """,
    "techtrove-sequence": """
        Πελάτης | async | …CustomerUI
        …CustomerUI | sync | …Contro…
        …Contro… | sync | …Contro…
    """,
    "techtrove-usecase": """
        Χρήστης | association | Ταυτοποίηση
        Χρήστης | association | Αναζήτηση…
        Προσωπικό | inheritance | Χρήστης
        Πελάτης | inheritance | Χρήστης
        Προσωπικό | association | …Καταλόγο…
        Πελάτης | association | Αγορά…
        Πελάτης | association | Αξιολόγηση…
        Πελάτης | association | Δημιουργία…
        Πελάτης | association | Δημοσιοποίηση…
    """,
}
