// Made from the server's code by `python -m tools.page_sources`. Do not edit.

type AccentView = {
  colour: string;
  /** For text on `colour`. */
  ink: string;
  /** A shade of it for text on the screens, and the next for text on paper. */
  on_baize: string;
  on_paper: string;
};

type AccountsView = {
  from: number;
  entered: (string | null)[];
  shoe: (string | null)[];
};

type Action = "shut_down" | "switch_tv" | "update" | "plan_rollback" | "roll_back";

/** One player's bets that `again` would place. */
type AgainView = {
  player: string;
  seat: number;
  bets: StakeView[];
  used: boolean;
};

type AlertView = {
  kind: "help" | "hold" | "fault" | "note";
  words: string;
};

/** What the hall's other tables know of a name. */
type ArrivalView = {
  words: string;
  /** The rack to give back, if only one can be meant. */
  handover: string | null;
  racks: RackView[];
};

type Asked = {
  /** It has ended when /api/upkeep names it, and its `stage` is not `working`. */
  request: string;
};

/** A phone that waits for a seat. */
type AskingView = {
  request: string;
  name: string;
  seated: string | null;
  free_name: string;
  arrival?: ArrivalView;
};

type AuditView = {
  deal: number;
  ending: string;
  cards: number;
  splits: number;
  corrections: string[];
  cards_undone: number;
  hash: string;
};

type BestView = {
  place: number;
  prize: string;
  /** Null until the winner is revealed. */
  winner: string | null;
};

type BetView = {
  spot: string;
  copper: boolean;
  chips: number;
  barred: boolean;
  dead: boolean;
};

type ButtonView = {
  words: string;
  pin: number;
  down: boolean;
  presses: number;
};

type CameraView = {
  fault: string | null;
  live: boolean;
  fps: number | null;
  region: RegionView;
  mirrored: boolean;
  card: CardFaceView | null;
  guesses: CardFaceView[];
  advice: string[];
  deck: TaughtDeckView | null;
  lesson: LessonView | null;
  can_resume: boolean;
  pictures: CardPictureView[];
  problems: string[];
  between_deals: boolean;
  /** What the camera has learnt of the deck as it was dealt. */
  learnt: LearntView;
};

type CardFaceView = {
  name: string;
  face: string;
  words: string;
  red: boolean;
};

type CardPictureView = {
  card: CardFaceView;
  url: string;
};

/** Each chance, and the bank's edge, is an exact fraction such as `3/50`. */
type ChancesView = {
  win: string;
  lose: string;
  split: string;
  stand: string;
  edge: string;
  pays: number;
};

type CheckedBackup = {
  /** Send this back to restore it. */
  upload: string;
  /** The name of the backup's table, if the backup has its settings. */
  table: string | null;
  holds: string;
  replaces: string;
  /** Everything that the table would lose. The next three keys give the same as lists. */
  missing: string;
  actions: string[];
  settings: string[];
  notes: string[];
  /** The backup's decks that the table lacks. They are added. */
  decks: string[];
  /** The keys of the secrets that the backup's table had. No backup holds their values. */
  secrets: string[];
};

type CheckedUpdate = {
  sha256: string;
  question: string;
};

/** Chips that are not as they should be. The pictures are under `/chip-camera/pictures/`. */
type ChipAlertView = {
  words: string;
  before: string | null;
  after: string | null;
};

/** What the chip camera sees on the cloth. It is advice, and no part of the record. */
type ChipCameraView = {
  /** False from a change on the cloth until the next clear, still picture. */
  fresh: boolean;
  /** Whether the marks say all that `cloth.spots` would. If not, settle by `cloth`. */
  decides: boolean;
  stacks: StackView[];
};

type ChipColourView = {
  name: string;
  value: number;
  player: string;
};

type ChipSetUpView = {
  live: boolean;
  fault: string | null;
  empty: FoundLayoutView | null;
  has_sample: boolean;
  colours: ChipColourView[];
};

/** How near the evening is to the end of play. */
type Closing = "open" | "last_deal" | "closed" | "stopped";

/** What the dealer has to do after a correction or an undo, or when several turns have waited. */
type ClothChangeView = {
  title: string;
  words: string[];
  /** The deal had ended, so the stakes that were handed back then count as still down. */
  reopens: boolean;
  /** The payments to reverse, newest first. */
  put_back: ClothView[];
  /** The payments to make after that, oldest first. */
  settle: ClothView[];
};

/** What one turn does to a chip at each place of the layout. A spot that is not listed is left alone. */
type ClothView = {
  deal: number;
  turn: number;
  loser: string;
  winner: string;
  spots: Record<string, MarkView>;
  /** The call that won. Every other call is taken. */
  call: string | null;
  call_pays: number | null;
  /** Every call that was possible, in the order of the cloth's boxes. */
  calls: string[];
  /** The dead spots, if the house hands their stakes back. They are in `claim` if it does not. */
  hand_back: string[];
  claim: string[];
  /** The deal has ended, so every stake that is still down goes back to its owner. */
  all_back: boolean;
  /** If false, a stake that is paid or halved then goes back to its owner. */
  stakes_stay: boolean;
  words: string[];
  /** Whether the dealer is to move these chips now. */
  due: boolean;
  /** The turn was due and then something interrupted it, so only the dealer knows whether it is paid. */
  unsure: boolean;
};

type ColumnView = {
  letter: string;
  heading: string;
  samples: string[];
};

type ConsoleTableView = {
  id: string;
  name: string;
  role: string;
  play: string;
  seated: string;
  alerts: AlertView[];
};

type ConsoleView = {
  tables: ConsoleTableView[];
  settings_words: string;
  settings_differ: boolean;
  closing: Closing;
  closing_words: string;
  closing_question: string;
  /** Whether any table is in the middle of a deal. */
  dealing: boolean;
  all_closed: boolean;
};

type DealerStateView = {
  seq: number;
  phase: Phase;
  turn: number;
  cards: (string | null)[];
  tab: Record<string, string>;
  players: PlayerView[];
  bank: number;
  deal: number;
  dealing: boolean;
  open: boolean;
  held: boolean;
  in_doubt: boolean;
  voided: boolean;
  hock: string | null;
  cases: string[];
  dead: string[];
  lamps: string;
  newest: number[];
  call: string;
  call_lines: string[];
  cloth: ClothView | null;
  last_cloth: ClothView | null;
  cloth_change: ClothChangeView | null;
  settle: OutcomeView[];
  moves: GroupView[];
  last_moves: GroupView[];
  last_turn: LastTurnView | null;
  corrections: number;
  seal: string | null;
  rules: RulesView;
  phones: boolean;
  closing: string | null;
  face: FaceView;
  chip_camera?: ChipCameraView;
  desk: DealerView;
};

/** What the dealer alone may see. It serves the dealer's screen, and may change with it. */
type DealerView = {
  asking: AskingView[];
  on_phones: string[];
  betting?: "cloth" | "entered" | "phones";
  buy_in?: number;
  chip_sizes?: number[];
  task?: TaskView | null;
  calls_for_help?: boolean;
  demo?: DemoView;
  losses?: LossView[];
  chip_alerts?: ChipAlertView[];
  hold: HoldView | null;
  question: QuestionView | null;
  undo: string | null;
  notices: NoticeView[];
  devices: Record<string, HealthView>;
  next_name: string;
  /** For each card on record, the name of its picture under `/camera/pictures/`. Empty if none has one. */
  pictures: (string | null)[];
  again: AgainView[];
  usual_stakes: UsualStakeView[];
};

type DeckActionView = {
  between_deals: boolean;
  decks: DeckView[];
  problems: string[];
  task: ReaderTaskView | null;
  /** What was done, where nothing else shows it. */
  message: string;
};

type DeckView = {
  name: string;
  /** It is the config's deck or the printed labels, and cannot be changed here. */
  fixed: boolean;
};

type DecksView = {
  between_deals: boolean;
  decks: DeckView[];
  problems: string[];
  task: ReaderTaskView | null;
};

type DemoView = {
  paused: boolean;
};

type DifferenceView = {
  player: string;
  chips: number;
};

type DrawView = {
  /** The room's call, or else this draw's seed. */
  words: string;
  by_seed: boolean;
  ticket: number;
  out_of: number;
  guest: string;
  prize: string;
  absent: boolean;
};

type DrillView = {
  title: string;
  lesson: string;
  loser: string;
  winner: string;
  dead: string[];
  stakes: StakeView[];
  questions: QuestionForLearnerView[];
  /** The map that the dealer's screen shows for this turn. */
  cloth: ClothView;
};

type FaceView = {
  name: string;
  /** Its address. */
  logo: string | null;
  accent: AccentView | null;
  thanks: string;
};

type FirstStartView = {
  /** Whether the dealer's screen offers first start. */
  offered: boolean;
  step: StepName;
  /** Only those that this table needs. */
  steps: StandingView[];
};

type FoundHall = {
  /** The event's name, which may be empty. */
  name: string;
  tables: string[];
  addresses: string[];
};

type FoundHalls = {
  halls: FoundHall[];
};

/** Where the layout is in a picture, in pixels. */
type FoundLayoutView = {
  size: number[];
  /** The corners of each card and of the high-card bar. It is empty if the cards were not found. */
  outlines: Record<string, number[][]>;
  advice: string[];
};

type GoneTable = {
  table: string | null;
  holds: string;
  /** Of the table that keeps this backup. */
  address: string;
  id: string;
};

type GoneTables = {
  gone: GoneTable[];
};

/** The chips that one action moves. */
type GroupView = {
  number: number;
  title: string;
  note: string;
  status: "due" | "unsure" | "done";
  lines: LineView[];
};

type GuestImportView = {
  /** The new guests. A preview has not added them. */
  added: string[];
  /** How many of the file's guests the event had already. */
  known: number;
  /** A sentence for each row that was left out or changed. */
  notes: string[];
  /** A sentence that names the columns that were read. In a preview, it is null if they are unclear. */
  names_from: string | null;
  sheets: string[];
  sheet: number;
  first_row: number;
  /** Only in a preview: the columns to choose from. */
  columns: ColumnView[];
};

type GuestView = {
  /** A command takes it in place of the name. */
  id: string;
  name: string;
  /** Their own, then each name or number that was merged into it. */
  names: string[];
  number: number | null;
  /** False for a guest who is only on the guest list, and so has no chips, tickets or place. */
  arrived: boolean;
  may_check_in: boolean;
  /** They have played, bought chips or been counted. */
  took_part: boolean;
  place: number | null;
  chips: number;
  /** The part of `chips` that exists only on record. The rest are real chips. */
  phone_chips: number;
  /** Their real chips, if those have been counted. */
  count: number | null;
  sold: number;
  result: number;
  /** Null for a guest who never sat down. */
  recorded: number | null;
  over_count: number | null;
  counted: boolean;
  seated: boolean;
  /** Their name at this table, if they are seated here. */
  player: string | null;
  tickets: number | null;
  handed: number;
  /** Why their figure may be wrong. */
  doubts: string[];
};

type GuestsView = {
  /** Those that match `find`, or else all, by name. */
  guests: GuestView[];
  /** How many were left off. */
  more: number;
  exact: GuestView | null;
  /** Every guest who would give the name in `find`, such as Ann and "Ann 2". */
  namesakes: GuestView[];
  /** For another person of that name. */
  free_name: string | null;
  /** The guest whom `follow` names, whatever is being searched for. */
  followed: GuestView | null;
  total: number;
  arrived: number;
  counted: number;
  /** And not counted. */
  seated: number;
  tickets_owed: number;
  has_tickets: boolean;
  chips_per_ticket: number | null;
  starting_chips: number;
  /** Guests who never sat down are counted, and all their chips are taken for winnings. */
  needs_starting_chips: boolean;
  /** Why a figure may be wrong. */
  warnings: string[];
  /** Why no entry can be made at this table now. */
  head_fault: string | null;
};

type HallGuestView = {
  name: string;
  result: number;
};

type HallTableView = {
  name: string;
  online: boolean;
};

type HallTablesView = {
  in_hall: boolean;
  tables: MemberView[];
  /** The tables at another event, which this table could join. */
  joinable: MemberView[];
  troubles: string[];
  /** Why prizes should wait. */
  warning: string | null;
  /** At the head table, the warnings that last until the organiser has checked them. */
  doubts_to_check: string[];
  /** Why the cashier's entries cannot be saved from here. */
  head_fault: string | null;
  stood_down: boolean;
  /** How to reach the broker, if this table runs it. */
  broker: string | null;
};

type HallView = {
  tables: HallTableView[];
  guests: HallGuestView[];
};

type HealthView = {
  ok: boolean;
  message: string;
};

type HistoryRow = {
  seq: number;
  at: string;
  who: string;
  turn: number;
  /** The action in words, as it was entered, before any correction. */
  lines: string[];
  /** A correction has since changed this card, or how its turn was paid. */
  superseded?: boolean;
  /** On the last superseded entry of a turn: that turn as it now stands. */
  corrected?: string[];
  /** The name of the camera's picture of this card, under `/camera/pictures/`. A hidden soda has none. */
  picture?: string | null;
};

type HistoryView = {
  deal: number;
  entries: HistoryRow[];
  cloth_pictures: TurnPicture[];
};

type HoldView = {
  title: string;
  reason: string;
  ask: string;
  guesses: string[];
  picture: string | null;
  behind: number;
  /** The words on the button that sends `confirm`, if the hold has one. `dismiss` is likewise. */
  confirm: string | null;
  dismiss: string | null;
  keys: boolean;
  accounts: AccountsView | null;
};

type HousePile = {
  at: "bank" | "cashier";
};

type ImportView = {
  between_deals: boolean;
  decks: DeckView[];
  problems: string[];
  task: ReaderTaskView | null;
  imported: string;
  left_out: string;
};

type JoinView = {
  address: string | null;
  problem: string | null;
  /** Whether guests bet from their phones at this event, so that the board shows the address. */
  invited: boolean;
};

type LampOrderView = {
  answers: string[];
  question: LampQuestionView | null;
  /** Whether the lamps show the question. If not, as after a restart, send the answers again. */
  lit: boolean;
};

type LampQuestionView = {
  about: "place" | "colour";
  words: string;
  choices: string[];
};

type LastTurnView = {
  ranks: string[];
  calls: string[];
  pays: number | null;
  cat_hop: boolean;
};

type LayoutPile = {
  at: "layout";
  player: string;
  spot: string;
  copper: boolean;
};

type LeaderView = {
  name: string;
  number: number | null;
  place: number;
  chips: number;
  result: number;
};

type LearntView = {
  pictures: number;
  /** Those of which it has a picture. */
  ranks: string[];
  words: string;
};

/** Why a phone has no seat. */
type LeftView = {
  why: Why;
  seq: number;
  chips: number | null;
  counted: number | null;
  words: string;
  /** The guest's name, while their rack waits for them at the next table. */
  moving_as: string | null;
};

type LessonView = {
  /** The newest last. */
  taken: CardFaceView[];
  wanted: CardFaceView | null;
  /** 52, or fewer where pictures of a saved deck are being retaken. */
  of: number;
  /** Says so if it was resumed after a restart. */
  note: string;
};

type LineView = {
  player: string;
  seat: number;
  kind: "take" | "pay" | "stay";
  words: string;
  detail: string;
  transfers: TransferView[];
};

type LoginView = {
  dealer: boolean;
  /** Whether this login may change settings, close up and shut down. */
  organiser: boolean;
};

/** Rows that the record has lost. It is shown until its `id` is sent to /api/losses/seen. */
type LossView = {
  id: string;
  words: string;
};

type MarkView = {
  plain: "pay" | "take" | "half" | "leave";
  copper: "pay" | "take" | "half" | "leave";
};

type MemberView = {
  name: string;
  online: boolean;
  id: string;
  here: boolean;
  head: boolean;
  awaited: boolean;
  words: string;
};

type Mode = "off" | "on" | "speaking";

type NextTableView = {
  name: string;
  link: string;
};

type NextTablesView = {
  tables: NextTableView[];
};

type NoAuditView = {
  deal: null;
};

/** The answer of a route that has nothing to tell. */
type Nothing = {
};

type NoticeView = {
  number: number;
  message: string;
};

type OfferView = {
  best: string[];
  raffle: string[];
  one_ticket_each: boolean;
};

type OnStick = {
  path: string;
  table: string | null;
  holds: string;
};

type OnSticks = {
  backups: OnStick[];
};

type OpenedEventView = {
  number: number;
  name: string;
  day: string;
};

type OpenedTableView = {
  name: string;
  events: OpenedEventView[];
};

type OpenedView = {
  tables: OpenedTableView[];
  /** The title of each kind of paper. */
  formats: Record<string, string>;
  warnings: string[];
};

/** What the latest turn did to one stake. */
type OutcomeView = {
  spot: string;
  copper: boolean;
  chips: number;
  player: string;
  result: Result;
  gain: number;
  left: number;
  words: string;
};

/** Where a deal stands. Except for `waiting` and `over`, each value names the card that comes next. */
type Phase = "waiting" | "soda" | "loser" | "winner" | "over";

type PlayerView = {
  name: string;
  rack: number;
  staked: number;
  seat: number;
  bought: number;
  result: number;
  bets: BetView[];
};

type PortView = {
  path: string;
  words: string;
};

type PreviewView = {
  differences: DifferenceView[];
  lines: LineView[];
  cloth_change: ClothChangeView | null;
};

type PrizeGivingView = {
  shown: boolean;
  best: BestView[];
  raffle: RaffleView | null;
  next_prize: string;
  offer: OfferView;
  warnings: string[];
  /** What the organiser should know before winners or a list are fixed. */
  cautions: string[];
  /** Why a draw needs a call from the room. */
  no_seeds: string | null;
};

type PrizesView = {
  shown: boolean;
  best: BestView[];
  raffle: RaffleView | null;
  next_prize: string;
  /** Empty while the best players wait to be revealed. */
  leaders: LeaderView[];
  /** The hall's tables whose results may be old. */
  out_of_touch: string[];
  /** Whether anything is not known about the figures. The cashier's page says what. */
  in_doubt: boolean;
};

type ProgressView = {
  /** Whether this table has still to begin its new journal. */
  waiting: boolean;
  /** It names the tables that still have the evenings that were put away. */
  warning: string | null;
};

type QuestionForLearnerView = {
  /** The index of the stake that is asked about. */
  stake: number | null;
  ask: string;
  choices: string[];
  answer: number;
  why: string;
  /** The winner is not known yet. */
  held: boolean;
};

type QuestionView = {
  reasons: string[];
  ask: string;
  from: number;
};

type RackPile = {
  at: "rack";
  player: string;
};

/** A rack that is on its way from one table to another. */
type RackView = {
  handover: string;
  name: string;
  words: string;
};

type RaffleView = {
  fingerprint: string;
  /** The hash of the first seed. */
  seal: string;
  guests: number;
  tickets: number;
  /** Tickets have changed since the list was closed. */
  outdated: boolean;
  draws: DrawView[];
};

type ReaderPortView = {
  path: string;
  description: string;
};

type ReaderSearchView = {
  ports: ReaderPortView[];
  stage: "idle" | "opening" | "listening" | "found" | "failed";
  port: string;
  /** What to do now, or how the search ended. */
  words: string;
};

type ReaderTaskView = {
  kind: "enrol" | "replace" | "check";
  title: string;
  deck: string | null;
  /** The cards that have been enrolled or found so far. */
  cards: string[];
  wanted: string | null;
  /** The card that `back` would forget. */
  newest: string | null;
  prompt: string;
  /** What came of the last code. */
  remark: string;
  warning: boolean;
  /** Says so if it was resumed after a restart. */
  note: string;
  foreign: string[];
  done: boolean;
  interrupted: boolean;
};

type RegionView = {
  left: number;
  top: number;
  right: number;
  bottom: number;
};

type Restarting = {
  /** When `restores` in /api/setup is more than this, the table is back, and `restored` says how it went. */
  restores: number;
};

type Result = "won" | "lost" | "split" | "wash" | "push" | "dead" | "returned";

type ResultView = {
  turn: number;
  result: string;
  what: string;
  gain: number;
  why: string;
};

type ResultsView = {
  results: ResultView[];
};

type RulesView = {
  preset: string;
  split: "half" | "all";
  odd_chip: "player" | "bank";
  stakes_stay: boolean;
  high_card_pair: "split" | "push";
  call_pays: number;
  cathop_pays: number;
  dead_bet: "return" | "claim";
  soda: "shown" | "hidden";
  min_bet: number;
  max_bet: number;
  case_max_bet: number;
  bets: "all" | "simple";
  smallest_chip: number;
};

type SeatView = {
  player: string | null;
  request: string | null;
  name: string | null;
  left: LeftView | null;
};

type SettingsPageView = {
  /** By keys such as `shoe.port`. */
  values: Record<string, boolean | number | string | number[] | string[] | null>;
  sources: Record<string, "default" | "file" | "tablet">;
  waiting: string[];
  waiting_words: string;
  /** What is plugged in, by key, and where it matters, by the kind of device. */
  found: Record<string, PortView[]>;
  two_pins: boolean;
};

type SetupView = {
  restores: number;
  restored: string;
  losses: string[];
  devices: Record<string, HealthView>;
  notices: NoticeView[];
  dealing: boolean;
  shoe: ShoeTrialView;
  walk_remedy: string;
  /** Whether the buttons are being tried. */
  trying: boolean;
  buttons: Record<string, ButtonView>;
};

type ShoeTrialView = {
  /** What the shoe last read between deals, in words. */
  heard: string;
  count: number;
  must_ask: boolean;
  asked: boolean;
  has_camera: boolean;
};

/** What may go on a spot: the `least` and `most` new chips, or the `hindrance` to any. */
type SlipView = {
  least: number;
  most: number;
  hindrance: string | null;
  /** To offer: none is outside the house's limits. */
  chip_sizes: number[];
};

type StackMarkView = {
  verb: "pay" | "take" | "half" | "look";
  /** The amount to pay or take. It is null unless it is sure. */
  chips: number | null;
  words: string;
};

/** A stack of real chips. Whatever is null is not sure. */
type StackView = {
  /** One spot, or for a stack on a border those that it may be on. None, if the map has no place for it. */
  spots: string[];
  colour: string | null;
  /** Its player's, or else its colour's. */
  name: string;
  /** What the stack is worth. */
  chips: number | null;
  copper: boolean | null;
  /** What is still to be done with it. A marked stack is given as it stood when the loser showed. */
  mark: StackMarkView | null;
};

type Stage = "working" | "on_trial" | "asking" | "done" | "failed";

type StakeView = {
  spot: string;
  copper: boolean;
  chips: number;
};

type StandingView = {
  step: StepName;
  title: string;
  /** How the step stands. */
  words: string;
};

/** The state as anyone may see it. */
type StateView = {
  seq: number;
  phase: Phase;
  turn: number;
  cards: (string | null)[];
  tab: Record<string, string>;
  players: PlayerView[];
  bank: number;
  deal: number;
  dealing: boolean;
  open: boolean;
  held: boolean;
  /** A hold or a question about the cards is open, so no screen may say take or pay. */
  in_doubt: boolean;
  voided: boolean;
  hock: string | null;
  cases: string[];
  dead: string[];
  lamps: string;
  newest: number[];
  call: string;
  /** The sentences of `call`, with the most important first. */
  call_lines: string[];
  cloth: ClothView | null;
  /** The last turn of the deal before, from New deal until it is paid. */
  last_cloth: ClothView | null;
  cloth_change: ClothChangeView | null;
  settle: OutcomeView[];
  moves: GroupView[];
  /** What the deal before has left to do, from New deal until the soda. */
  last_moves: GroupView[];
  last_turn: LastTurnView | null;
  corrections: number;
  seal: string | null;
  rules: RulesView;
  phones: boolean;
  /** The words that announce the last deal, or say that the table is closed. */
  closing: string | null;
  face: FaceView;
  /** Only while a chip camera works, and only for the dealer and for those who ask for it. */
  chip_camera?: ChipCameraView;
};

type StepName = "pin" | "names" | "game" | "shoe" | "lamps" | "deck" | "wifi" | "ready";

type TaskView = {
  words: string;
  page: string;
};

type TaughtDeckView = {
  cards: number;
  indexed: boolean;
  taught_here: boolean;
};

type TransferView = {
  chips: number;
  from: HousePile | RackPile | LayoutPile;
  to: HousePile | RackPile | LayoutPile;
};

type TurnPicture = {
  turn: number;
  words: string;
  /** The picture is under `/chip-camera/pictures/`. */
  name: string;
};

type UpdateOnStick = {
  path: string;
  name: string;
  version: string | null;
  /** Why it cannot be installed. It is listed all the same, so that nobody wonders whether it was seen. */
  refusal: string | null;
};

type UpdatesOnSticks = {
  updates: UpdateOnStick[];
};

type UpkeepView = {
  version: string;
  tv: Mode;
  tv_plugged_in: boolean;
  /** The one that the other keys are about. */
  request: string | null;
  action: Action | null;
  stage: Stage;
  message: string;
  details: string;
};

type UsualStakeView = {
  player: string;
  chips: number;
};

type WebcamView = {
  type: string;
  device: number | string;
  /** The section of the settings that names it now. */
  used_by: "camera" | "chip_camera" | null;
};

type WebcamsView = {
  /** The picture of number N, from 0, is at `/webcams/N.jpg`. */
  webcams: WebcamView[];
};

/** Why a phone has no seat. */
type Why = "cashed_out" | "undone" | "revoked" | "replaced" | "declined" | "lapsed" | "cancelled";

type WifiDirections = {
  request: string;
  title: string;
  warning: string;
  /** How to find the table again. */
  steps: string[];
};

type WifiView = {
  /** Which network the table is on, and at which address. */
  where: string;
  hotspot_name: string;
  hotspot_password: string;
  /** The network that is kept, and joined at each boot. */
  venue: string | null;
  can_rejoin: boolean;
  /** The one that `stage` and `message` are about. */
  request: string | null;
  stage: Stage;
  message: string;
};
