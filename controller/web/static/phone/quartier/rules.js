// The rules as players need them. The deck and the box are the ones in play.

import { el } from "../../common/dom.js";
import { addPairs, t } from "../../common/i18n.js";
import { cardEffect, cardName } from "../../common/words/quartier.js";
import { icon } from "../icons.js";
import { chapter } from "../widgets.js";
import { CARD_ICONS } from "./hand.js";
import { legend } from "./legend.js";

export function rules({ setup }) {
  const { deck, box } = setup.data;
  const card = ([name, count]) =>
    count > 0 && el("li.row", icon(CARD_ICONS[name]), el("span", el("strong", `${cardName(name)} × ${count}`), " ", cardEffect(name)));
  return [
    el("p.lead", t("race.rules.goal")),
    chapter("race.rules.legend", {}, legend()),
    chapter("race.rules.setup", { blocks: box.blocks, ladders: box.ladders }),
    chapter("race.rules.turn"),
    chapter("race.rules.key"),
    chapter("race.rules.door"),
    chapter("race.rules.cards", {}, el("ul.stack", Object.entries(deck).map(card))),
    el("p.small-print", t("race.rules.ours")),
  ];
}

addPairs("race.rules", {
  goal: [
    "Fetch your secret key, then be the first to enter the central district.",
    "Allez chercher votre clé secrète, puis entrez avant les autres dans le quartier central.",
  ],
  ours: [
    "◆ marks what Lumiboard decides where the original rule sheet says nothing.",
    "◆ signale ce que Lumiboard décide là où la règle d’origine ne dit rien.",
  ],
  "legend.title": ["Reading the city", "Lire la ville"],
  legend: [
    "Tap any square to learn what it costs, or why it is out of reach.",
    "Touchez une case pour savoir ce qu’elle coûte, ou pourquoi elle est hors de portée.",
  ],
  "setup.title": ["Set-up", "Mise en place"],
  setup: [
    `Each player draws a secret mission, which names the square of their key, and takes {ladders} {ladders|ladder|ladders}.
Each has floor blocks of heights {blocks}. In turn, everyone places three; then, in turn, the rest.
A block goes on a white building that has none. ◆ Never on a mystery square or under a pawn.`,
    `Chacun pioche une mission secrète, qui désigne la case de sa clé, et prend {ladders} {ladders|échelle|échelles}.
Chacun a des étages de hauteur {blocks}. À tour de rôle, on en pose trois ; puis, à tour de rôle, le reste.
Un étage se pose sur un immeuble blanc qui n’en a pas. ◆ Jamais sur une case mystère ni sous un pion.`,
  ],
  "turn.title": ["Your turn", "Votre tour"],
  turn: [
    `Roll the die: those are your points. Step up, down, left or right, and pay for each square that you enter. A street or a bare white building costs 1; any other building costs its height. You need not spend every point.
Climbing from a street to a building takes an even die. Coming down to a street takes an odd die.
◆ You may pass through a pawn but not stop on it, and nobody passes through the centre.
◆ A ladder makes one step cost 1, whatever the height and the die. Use one a move at most, and never into the centre.
A zipline takes anyone from one end to the other for 1 point, ◆ both ways and on any die.
◆ You may stay put, unless a rival’s key may lie under you and you can move with no ladder or card.`,
    `Lancez le dé : ce sont vos points. Avancez en haut, en bas, à gauche ou à droite, en payant chaque case où vous entrez. Une rue ou un immeuble blanc nu coûte 1 ; tout autre immeuble coûte sa hauteur. Rien n’oblige à tout dépenser.
Il faut un dé pair pour monter d’une rue sur un immeuble, et un dé impair pour redescendre dans la rue.
◆ On peut traverser un pion, mais pas s’y arrêter, et personne ne traverse le centre.
◆ Une échelle ramène le coût d’un pas à 1, quels que soient la hauteur et le dé. Une seule par déplacement, et jamais vers le centre.
Une tyrolienne mène n’importe qui d’un bout à l’autre pour 1 point, ◆ dans les deux sens et avec tout dé.
◆ Vous pouvez rester sur place, sauf si la clé d’un rival est peut-être sous vos pieds et que vous pouvez bouger sans échelle ni carte.`,
  ],
  "key.title": ["The key and the zipline", "La clé et la tyrolienne"],
  key: [
    `◆ End a move on your key’s square: crossing it is not enough. Your mission is shown, you gain your zipline, and each rival places one more block, from the box.
Place the zipline once, ◆ on a later turn, before you move. ◆ It joins two buildings in a row or column, across exactly one street square, and never touches the centre.`,
    `◆ Terminez un déplacement sur la case de votre clé : la traverser ne suffit pas. Votre mission est dévoilée, vous gagnez votre tyrolienne, et chaque rival pose un étage de plus, pris dans la boîte.
La tyrolienne se pose une seule fois, ◆ lors d’un tour suivant, avant de bouger. ◆ Elle relie deux immeubles alignés, par-dessus une seule case de rue, sans toucher le centre.`,
  ],
  "door.title": ["Winning", "La victoire"],
  door: [
    "With your key, enter the centre on a 6. ◆ Start that move next to the centre; only the die counts, not cards that change your points.",
    "Avec votre clé, entrez dans le centre sur un 6. ◆ Il faut partir d’une case voisine ; seul le dé compte, pas les cartes qui changent vos points.",
  ],
  "cards.title": ["Mystery cards", "Cartes mystère"],
  cards: [
    `Draw one when your move ends on a mystery square, ◆ but not when you stay there or arrive on a tailwind.
◆ Booster, Hack, Jammer and Blackout stay secret until you play them, one a turn at most. The others act at once. Penalties do not add up, and a slowed move always has 1 point at least.`,
    `Piochez-en une quand votre déplacement finit sur une case mystère, ◆ sauf si vous y restez ou y arrivez par vent arrière.
◆ Propulseur, Piratage, Brouilleur et Panne de courant restent secrètes jusqu’à leur emploi, une par tour au plus. Les autres agissent aussitôt. Les pénalités ne se cumulent pas, et un déplacement ralenti garde au moins 1 point.`,
  ],
});
