"""Nouns that mean the same in any domain."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# A single value that describes a thing.
VALUES = _words(
    """
    name surname firstname lastname username nickname title designation label description text
    comment remark summary id identifier number code key password email e-mail phone telephone
    address street postcode zip city url website isbn iban
    date birthdate birthday deadline time timestamp duration year age period frequency
    price cost fee rate salary wage amount balance budget value discount percentage total
    quantity count capacity size length width height weight depth volume distance speed
    temperature level limit threshold score rating rank grade priority position coordinate
    type status state color colour gender sex nationality language genre brand version format
    """
)
# About the software, the exercise or the telling, or too vague to be a class.
BESIDE_THE_POINT = _words(
    """
    system application app software database program platform interface screen overview
    information data detail diagram class model uml attribute object requirement exercise
    example case reason way means purpose objective goal fact thing one other others none
    kind sort form part side set list combination choice possibility need use process step
    day week month hour minute second moment end start beginning future past today
    i ii iii iv v s he she his her someone anyone everyone something anything everything
    """
)
# Adjectives that pick out one of a class; they never name a class of its own.
PICKING = _words(
    """
    new old other same specific particular certain given unique own single next previous first
    last following current available possible corresponding respective such individual whole
    special main different few most necessary additional further separate only related associated
    """
)
