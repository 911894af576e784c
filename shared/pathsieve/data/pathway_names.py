"""Gene sets' names as a reader would write them."""

import re

from pathsieve.data import gene_names

_COLLECTIONS = {
    "HALLMARK": "Hallmark",
    "REACTOME": "Reactome",
    "GOBP": "GO process",
    "GOCC": "GO component",
    "GOMF": "GO function",
    "KEGG": "KEGG",
    "BIOCARTA": "BioCarta",
    "PID": "PID",
    "WP": "WikiPathways",
}
# Abbreviations that have a vowel and are no gene's symbol, and words with capitals of their own.
_SPELLINGS = """
    ABC ADP AKT AMP AMPA AMPK AP ARF ATP ATPase AV cAMP CoA COPI COPII CoV CREB DAG DNA dsRNA ECM EGF ER ERAD
    ERBB ERK ESCRT FCERI FOXO GABA Golgi GTPase GTPases HIV I IFN IgA IgE IgG II III IKK IL IV IX JAK kappaB
    MAP MAPK miRNA mRNA mRNAs mTOR mTORC1 NAD NADH NADP NADPH ncRNA NER NFAT NIK NMDA ORC p53 PERK PI piRNA
    PKA RAB RAC RAF RAS RIG RISC RNA RNase ROBO ROS rRNA SARS siRNA SMAD SNARE snoRNA snRNA SREBP STAT SUMO
    TCA TGFB TNFA TOR TRAIL tRNA UDP UTR UV VEGF
"""
_SPELLED = {word.upper(): word for word in _SPELLINGS.split()}
_WORDS_THAT_ARE_SYMBOLS = {"CLOCK", "NODAL", "POLE", "REST", "SET"}


def readable_name(name: str) -> str:
    """`HALLMARK_DNA_REPAIR` is "DNA repair (Hallmark)". A name that is not in MSigDB's style stays."""
    prefix, *words = name.split("_")
    if prefix not in _COLLECTIONS or not any(words) or not name.isupper():
        return name
    spelled = [_spelled(word) for word in words if word]
    if spelled[0].islower() and spelled[0].upper() not in _SPELLED:
        spelled[0] = spelled[0].capitalize()
    return f"{' '.join(spelled)} ({_COLLECTIONS[prefix]})"


def _spelled(word: str) -> str:
    if word in _SPELLED:
        return _SPELLED[word]
    is_word = re.fullmatch("[A-Z]*[AEIOUY][A-Z]*", word) and len(word) > 1
    is_symbol = gene_names.is_current_symbol(word) and word not in _WORDS_THAT_ARE_SYMBOLS
    return word.lower() if is_word and not is_symbol else word
