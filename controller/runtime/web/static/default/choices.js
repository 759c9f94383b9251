// Which of a seat's legal actions are chosen on the board, and what a tap on a square chooses.

/**
 * An action that depends on a secret may have no offer. It is then reached by its own words.
 * @param {Scene} scene
 * @returns {Offer[]}
 */
export function offersOf({ actions, view }) {
  const offers = new Map((view?.offers ?? []).map((offer) => [offer.action, offer]));
  return [...new Set(actions)].map((action) => offers.get(action) ?? { action, path: action.split(" "), spots: [] });
}

/**
 * The spots where an offer ends.
 * @param {Offer} offer
 */
export const targetsOf = ({ drop, lift, spots }) => (drop ? [drop.spot] : spots.length || !lift ? spots : [lift.spot]);

/** @param {Offer} offer */
export const isOnBoard = (offer) => targetsOf(offer).length > 0;

/**
 * The offers that the board shows: once a piece is picked, only its own.
 * @param {Scene} scene
 */
export const boardOffers = (scene) =>
  offersOf(scene).filter((offer) => isOnBoard(offer) && (!scene.draft.from || offer.lift?.spot === scene.draft.from));

/**
 * @param {Scene} scene
 * @param {string} square
 */
export function spotOf({ setup }, square) {
  const spots = setup.spots ?? {};
  return Object.keys(spots).find((spot) => spots[spot].includes(square)) ?? square;
}

/**
 * @param {Scene} scene
 * @param {Offer} offer
 */
export const choose = (scene, offer) => scene.setDraft({ action: offer.action, square: targetsOf(offer)[0], from: null });

/**
 * A tap picks a piece that can move, or else chooses what ends there.
 * @param {Scene} scene
 * @param {string} square
 */
export function tap(scene, square) {
  const spot = spotOf(scene, square);
  const endingHere = (offers) => offers.filter((offer) => targetsOf(offer).includes(spot));
  const ofPicked = scene.draft.from ? endingHere(boardOffers(scene)) : [];
  const lifting = offersOf(scene).filter((offer) => offer.lift?.spot === spot);
  if (!ofPicked.length && lifting.length) {
    scene.setDraft({ square, from: spot, action: lifting.length === 1 ? lifting[0].action : null });
  } else {
    const [offer] = ofPicked.length ? ofPicked : endingHere(offersOf(scene));
    scene.setDraft({ square, from: ofPicked.length ? scene.draft.from : null, action: offer?.action ?? null });
  }
}
