// The lines of Caylus Magna Carta's log.

import { addPairs } from "../i18n.js";

addPairs("cards.event", {
  first_player: ["{who} goes first.", "{who} commence."],
  card_laid: ["Card {number} of the road: {card}.", "Carte {number} de la route : {card}."],
  reshuffled: ["{who} shuffles the discards into a new deck.", "{who} mélange sa défausse en une nouvelle pioche."],
  hand_kept: ["{who} keeps the first hand.", "{who} garde sa première main."],
  hand_replaced: ["{who} pays {price} for a new hand.", "{who} paie {price} pour changer de main."],
  hand_replaced_free: ["{who} takes a new first hand.", "{who} change sa première main."],
  round_started: ["Round {round}: {who} leads.", "Manche {round} : {who} commence."],
  income: ["{who} collects {price}.", "{who} perçoit {price}."],
  card_bought: ["{who} pays {price} to draw a card.", "{who} paie {price} pour piocher une carte."],
  worker_placed: ["{who} sends a worker to {card} ({number}).", "{who} place un ouvrier : {card} ({number})."],
  built: ["{who} builds {card} ({number}), for {paid}.", "{who} construit {card} ({number}), pour {paid}."],
  prestige_built: ["{who} raises the {card}, for {paid}!", "{who} érige {card}, pour {paid} !"],
  passed: ["{who} passes first, and gains {price}.", "{who} passe en premier et gagne {price}."],
  passed_free: ["{who} passes.", "{who} passe."],
  provost_moved: [
    "{who} pays {price} to move the provost from card {start} to {number}.",
    "{who} paie {price} pour déplacer le prévôt de la carte {start} à la {number}.",
  ],
  provost_left: ["{who} leaves the provost on card {number}.", "{who} laisse le prévôt sur la carte {number}."],
  gained: ["{card}: {who} takes {gains}.", "{card} : {who} prend {gains}."],
  bought: ["{card}: {who} buys {cubes} for {price}.", "{card} : {who} achète {cubes} pour {price}."],
  sold: ["{card}: {who} sells {cubes} for {price}.", "{card} : {who} vend {cubes} pour {price}."],
  swapped: ["{card}: {who} swaps {paid} for 1 gold.", "{card} : {who} échange {paid} contre 1 or."],
  tokens_bought: [
    "{card}: {who} pays {price} for {count} castle {count|token|tokens}, worth {points} points.",
    "{card} : {who} paie {price} pour {count} {count|jeton|jetons} du château, soit {points} points.",
  ],
  converted: [
    "{who} pays {paid} to turn {card} ({target}) into a residence.",
    "{who} paie {paid} pour transformer {card} ({target}) en résidence.",
  ],
  declined: ["{card}: {who} declines.", "{card} : {who} y renonce."],
  unusable: ["{card}: nothing for {who} this time.", "{card} : rien pour {who} cette fois."],
  worker_idle: [
    "{card}: {who} gets nothing, beyond the provost.",
    "{card} : {who} n’obtient rien, au-delà du prévôt.",
  ],
  workers_home: ["The workers come home.", "Les ouvriers rentrent."],
  batch_given: [
    "{who} gives the castle {paid}, for {points} points.",
    "{who} donne au château {paid}, pour {points} points.",
  ],
  castle_gold: [
    "{who} gave most, with {batches} {batches|batch|batches}, and gains 1 gold.",
    "{who} a donné le plus, avec {batches} {batches|lot|lots}, et gagne 1 or.",
  ],
  tokens_discarded: [
    "Nobody gave to the castle: it loses {count} {count|token|tokens}.",
    "Personne n’a rien donné au château : il perd {count} {count|jeton|jetons}.",
  ],
  provost_advanced: ["The provost walks on to card {number}.", "Le prévôt avance jusqu’à la carte {number}."],
});
