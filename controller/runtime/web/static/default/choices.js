// Which of a seat's legal actions are chosen on the board, and what a tap on a square chooses.

import { spotOf } from "../common/cells.js";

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

/** @param {Scene} scene */
export const chosenOffer = (scene) => offersOf(scene).find((offer) => offer.action === scene.draft.action);

/**
 * The offers that end where the chosen one does, itself included.
 * @param {Scene} scene
 */
export function rivalsOf(scene) {
  const [chosen, tapped] = [chosenOffer(scene), scene.draft.square && spotOf(scene.draft.square, scene)];
  const ends = chosen ? targetsOf(chosen) : [];
  const end = ends.includes(tapped) ? tapped : ends[0];
  return boardOffers(scene).filter((offer) => targetsOf(offer).includes(end));
}

/**
 * @param {Scene} scene
 * @param {Offer} offer
 */
export const choose = (scene, offer) => scene.setDraft({ action: offer.action, square: targetsOf(offer)[0], from: offer.lift?.spot });

/**
 * A tap picks a piece that can move, or else chooses what ends there, or else the route that is first to pass there.
 * @param {Scene} scene
 * @param {string} square
 */
export function tap(scene, square) {
  const spot = spotOf(square, scene);
  const reaching = (offers) => {
    const stop = ({ route = [] }) => route.indexOf(spot);
    const passing = offers.filter((offer) => stop(offer) >= 0).sort((one, other) => stop(one) - stop(other));
    return [...offers.filter((offer) => targetsOf(offer).includes(spot)), ...passing];
  };
  const ofPicked = scene.draft.from ? reaching(boardOffers(scene)) : [];
  const lifting = offersOf(scene).filter((offer) => offer.lift?.spot === spot);
  if (!ofPicked.length && lifting.length) {
    const hasOneEnd = new Set(lifting.map((offer) => `${targetsOf(offer)}`)).size === 1;
    scene.setDraft({ square, from: spot, action: hasOneEnd ? lifting[0].action : null });
  } else {
    // A picked piece that cannot go there gives way to no other: one tap more would play that by mistake.
    const [offer] = ofPicked.length ? ofPicked : reaching(offersOf(scene).filter(({ lift }) => !(lift && scene.draft.from)));
    scene.setDraft({ square, from: ofPicked.length ? scene.draft.from : null, action: offer?.action ?? null });
  }
}
