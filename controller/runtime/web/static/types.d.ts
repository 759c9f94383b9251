// The shapes that the pages share, for `tsc --checkJs` and for editors. No browser loads this file.

/** What fills a phrase's placeholders. */
type Values = Record<string, any>;

/** Whatever `el` takes as children: a node, text, a list of them, or null and false for nothing. */
type Content = any;

interface Catalogue {
  language: string;
  languages: Record<string, string>;
  plural_forms: number[];
  table: Record<string, string>;
  games: Record<string, Record<string, string>>;
}

interface Phrases {
  has(key: string): boolean;
  t(key: string, values?: Values): string;
  /** The first of the phrases that exists. */
  first(keys: string[], otherwise: string, values?: Values): string;
}

interface Piece {
  kind: "pawn" | "block";
  label: string;
  spot: string;
  rank?: string;
}

/** `setup.grid`, as docs/mqtt.md describes it. */
interface Grid {
  columns: string[];
  rows: string[];
  corner: string;
  cell_size: number;
  is_chequered: boolean;
  bottom: string | null;
}

/** A rectangle of squares, counted from 0. */
interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

interface Offer {
  action: string;
  path: string[];
  spots: string[];
  lift?: Piece | null;
  drop?: Piece | null;
  default?: boolean;
  route?: string[];
  also?: { lift?: Piece | null; drop?: Piece | null }[];
}

/** An event, or the reason why a square is refused. */
interface Coded {
  seq?: number;
  code: string;
  args: Values;
  /** The seats' names when the event happened. */
  names?: Record<string, string>;
}

/** The latest of the board's topics, as docs/mqtt.md describes them. A game adds fields of its own. */
interface Link {
  state: any;
  setup: any;
  prompt: any;
  status: any;
  log: Coded[];
  online: boolean;
  /** The action to put into words was played earlier, and only the plain fields of `state` are of that time. */
  isPast?: boolean;
  /** In the simulator, what controller/simulator/hints.py describes. */
  hints?: Values;
}

/** All that a screen is drawn from: the topics, and what this page remembers. */
interface Scene extends Link {
  /** Null on a TV, in a replay, for a spectator, and on a shared phone until its next player takes it. */
  seat: string | null;
  view: any;
  /** All that this phone holds. */
  seats: string[];
  /** The seat whose player a shared phone waits for. */
  passTo: string | null;
  takePhone(): void;
  /** What this phone can take back. */
  lastDecision: { seat: string; action: string; then: Values } | null;
  /** Shows the board's reason if it cannot. */
  takeBack(): Promise<void>;
  /** The seats that this phone has held in this match and left, each with its name there. */
  formerSeats: Record<string, string>;
  /** What this seat may do now. */
  actions: string[];
  /** A choice not yet confirmed. It is forgotten whenever the match moves on. */
  draft: Values;
  setDraft(changes: Values): void;
  /** It lasts until the page closes. */
  kept: Values;
  keep(changes: Values): void;
  notice: string | false | null;
  /** How this phone's claim stands, or the one for its seat. */
  claimNews: { id: number; seat: string | null; match: number | null; name: string; is_mine: boolean; status: string } | null;
  recent: Coded[];
  /** False just after the buttons have changed under the thumb. */
  steady: boolean;
  secretsShown: boolean;
  toggleSecrets(): void;
  act(action: string): Promise<void>;
  ask(op: string, fields?: Values): Promise<boolean>;
  answer(op: string, fields?: Values, version?: unknown): { result?: any; error?: any; fresh: boolean };
}

interface Tab {
  id: string;
  icon: string;
  render(scene: Scene): Content;
  forPlayers?: boolean;
  badge?(scene: Scene): number;
}

/** What a game's page.js may export. docs/game-pages.md says what each is for. */
interface GamePage {
  tabs: Tab[];
  sheet(link: Link & { levels?: string[] }): Content;
  board(scene: Scene): Content;
  players(scene: Scene): Content;
  summary(link: Link, seat: string): string;
  controls(scene: Scene): Content;
  myTurn(scene: Scene): string;
  remark(scene: Scene): string | null;
  bannerExtra(scene: Scene): Content;
  headlineIcon(event: Coded, link: Link): string | null;
  tally(scene: Scene): Content;
  outcome(scene: Scene): Content;
  rules(scene: Scene): Content;
  poster(game: string): Content;
  tip(link: Link): string | (string | { step: string })[] | null;
  describeSquare(link: Link, square: string): string[];
  drawPiece(piece: Piece, link: Link): Content;
  pieceShape(label: string): { outline: string; badgeTop: number } | null;
  actionWords(words: string[], link: Link): string;
  decisionSentence(who: string, link: Link): string;
  questionSentence(answers: string[], link: Link): string;
  menuWord(word: string, path: string[], link: Link): string;
  placeWords(squares: string[], link: Link): string;
  reasonSentence(reason: Coded, link: Link): string;
  eventSentence(code: string, args: Values, link: Link): string | null;
}

/** What controller/runtime/web/bundle.py puts in the page's script besides the modules. */
declare const lumiboard: {
  /** One for each language. The first is for a browser that asks for none of them. */
  catalogues: Catalogue[];
  gameFiles: Record<string, string[]>;
  isJoined(path: string): boolean;
  load(path: string): any;
};

interface Window {
  webkitAudioContext?: typeof AudioContext;
}

declare module "*/lumiboard.js" {
  export * from "page-api";
}
